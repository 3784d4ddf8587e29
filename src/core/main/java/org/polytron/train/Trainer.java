package org.polytron.train;

import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/** Immutable settings that turn data into a model. The same data always gives the same model. */
@FunctionalInterface
public interface Trainer {
  /**
   * Trains a model.
   *
   * @throws org.polytron.data.InvalidDataException if nothing can be learnt from the data
   * @throws DivergenceException if the weights stop being finite
   * @throws CancellationException if the thread is interrupted, which it then stays
   */
  Classifier fit(Dataset data);

  /** The trainer of any method, with settings by the names of their flags. */
  static Trainer of(
      Method method, Map<String, String> flags, int threads, TrainingListener listener) {
    return new Job(method, Settings.parse(method, flags), threads, listener)::fit;
  }

  /**
   * Collects what every method takes. Each call checks its value at once.
   *
   * @param <B> the builder itself
   */
  abstract sealed class Builder<B extends Builder<B>>
      permits CceTrainer.Builder, AamseTrainer.Builder, LvqTrainer.Builder {
    private final Method method;
    private Settings settings = Settings.NONE;
    private int threads = Team.allCores();
    private TrainingListener listener = TrainingListener.NONE;
    private @Nullable Dataset validation;

    Builder(Method method) {
      this.method = method;
    }

    /** Gives a setting by the name of its flag, such as {@code set("epochs", "20")}. */
    public B set(String flag, String value) {
      return set(Map.of(flag, value));
    }

    /** Gives several settings by the names of their flags. */
    public B set(Map<String, String> flags) {
      settings = Settings.parse(method, flags).over(settings);
      return self();
    }

    public B recipe(Recipe recipe) {
      return with(Setting.RECIPE, recipe);
    }

    public B scale(Scale scale) {
      return with(Setting.SCALE, scale);
    }

    public B epochs(int epochs) {
      return with(Setting.EPOCHS, epochs);
    }

    /** The first or the peak rate; for {@link Optimizer#PA}, the largest step. */
    public B rate(double rate) {
      return with(Setting.RATE, rate);
    }

    /** Multiplies the weights of rows by label. A class that is not named keeps 1. */
    public B classWeights(Map<String, Double> weights) {
      return with(Setting.CLASS_WEIGHTS, PerClass.of(weights));
    }

    /** Holds this share of the rows out of training, as validation data. */
    public B validationShare(double share) {
      return with(Setting.VALIDATION_SHARE, share);
    }

    /**
     * Stops after this many epochs without a lower validation loss (or, for a method with no
     * probabilities, a higher accuracy), and keeps the best; 0 is off.
     */
    public B patience(int epochs) {
      return with(Setting.PATIENCE, epochs);
    }

    public B seed(long seed) {
      return with(Setting.SEED, seed);
    }

    /** Gives every class the same total weight. */
    public B balancedClasses() {
      return with(Setting.CLASS_WEIGHTS, PerClass.BALANCED);
    }

    /** Scores the model on this data after each epoch. */
    public B validation(Dataset data) {
      validation = data;
      return self();
    }

    /** The most threads to use; by default one a core. Fewer are used whenever that is faster. */
    public B threads(int count) {
      threads = Team.checkSize(count);
      return self();
    }

    public B listener(TrainingListener observer) {
      listener = observer;
      return self();
    }

    public abstract Trainer build();

    final <T> B with(Setting<T> setting, T value) {
      Settings.checkTakes(method, setting.name());
      settings = settings.with(setting, value);
      return self();
    }

    final Job job(@Nullable Model from) {
      return new Job(method, settings, threads, listener, validation, from);
    }

    @SuppressWarnings("unchecked")
    private B self() {
      return (B) this;
    }
  }
}
