package org.polytron.train;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.parallel.Team;
import org.polytron.model.Method;

/**
 * The settings that AAMSE and LVQ have in common. Each method checks its value at once.
 *
 * @param <B> the builder itself
 */
public abstract sealed class BaselineBuilder<B extends BaselineBuilder<B>>
    permits AamseTrainer.Builder, LvqTrainer.Builder {
  private final Method method;
  private final Settings paper;
  private Settings settings = Settings.NONE;
  private int threads = Team.allCores();
  private TrainingListener listener = TrainingListener.NONE;
  private @Nullable Dataset validation;

  BaselineBuilder(Method method, Settings paper) {
    this.method = method;
    this.paper = paper;
  }

  /** Gives a setting by the name of its flag. One that this method does not have is refused. */
  public B set(String flag, String value) {
    return with(Setting.named(flag, method.name(), paper), value);
  }

  /** Gives several settings by the names of their flags. */
  public B set(Map<String, String> flags) {
    flags.forEach(this::set);
    return self();
  }

  public B recipe(Recipe recipe) {
    return with(Setting.RECIPE, Setting.spell(recipe));
  }

  public B scale(Scale scale) {
    return with(Setting.SCALE, Setting.spell(scale));
  }

  public B epochs(int epochs) {
    return with(Setting.EPOCHS, Integer.toString(epochs));
  }

  /** The first rate: of AAMSE's delta rule, or of LVQ's fine-tuning. */
  public B rate(double rate) {
    return with(Setting.RATE, Setting.plain(rate));
  }

  /** Multiplies the weights of rows by label. A class that is not named keeps 1. */
  public B classWeights(Map<String, Double> weights) {
    return with(Setting.CLASS_WEIGHTS, PerClass.format(weights));
  }

  /** Gives every class the same total weight. */
  public B balancedClasses() {
    return with(Setting.CLASS_WEIGHTS, Setting.BALANCED);
  }

  /** Scores the model on this data after each epoch. */
  public B validation(Dataset data) {
    validation = data;
    return self();
  }

  /** Holds this share of the rows out of training, as validation data. */
  public B validationShare(double share) {
    return with(Setting.VALIDATION_SHARE, Setting.plain(share));
  }

  /** Stops after this many epochs without a higher validation accuracy, and keeps the best. */
  public B patience(int epochs) {
    return with(Setting.PATIENCE, Integer.toString(epochs));
  }

  public B seed(long seed) {
    return with(Setting.SEED, Long.toString(seed));
  }

  /** The most threads to use; by default one a core. */
  public B threads(int count) {
    threads = Team.checkSize(count);
    return self();
  }

  /** Its {@code onProgress} can cancel, but has no state to offer: only CCE runs are resumed. */
  public B listener(TrainingListener observer) {
    listener = observer;
    return self();
  }

  public abstract Trainer build();

  abstract B self();

  final B with(Setting setting, String value) {
    settings = settings.with(setting, value);
    return self();
  }

  final BaselineFit fit() {
    return new BaselineFit(settings, paper, threads, listener, validation);
  }
}
