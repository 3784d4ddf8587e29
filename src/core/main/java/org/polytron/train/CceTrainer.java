package org.polytron.train;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.recipe.OnlineRecipe;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Method;
import org.polytron.model.ProbabilisticClassifier;

/**
 * Trains a layer on the competitive cross-entropy; with one neuron a class, on the ordinary one.
 * Settings that are left open come from the {@link Recipe}. The same data and settings give the
 * same weights on any number of threads and at any vector width.
 */
public final class CceTrainer implements Trainer {
  private final Job job;

  private CceTrainer(Job job) {
    this.job = job;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The settings that were given, by the names that {@link Builder#set} takes. */
  public Map<String, String> flags() {
    return job.given().flags();
  }

  @Override
  public ProbabilisticClassifier fit(Dataset data) {
    return (ProbabilisticClassifier) job.fit(data);
  }

  /** Finishes a run as if it had never stopped. The data, validation included, must be the same. */
  public ProbabilisticClassifier resume(TrainingState state, Dataset data) {
    return (ProbabilisticClassifier) job.resume(RunState.of(state), data);
  }

  /** Online learning of these classes. Unless told otherwise it is passive-aggressive. */
  public OnlineTrainer online(List<String> labels) {
    return new OnlineTrainer(new OnlineRecipe(job).fresh(labels), job.threads());
  }

  /** Online learning that goes on from a model, with its classes and its encoder. */
  public OnlineTrainer online(ProbabilisticClassifier model) {
    return new OnlineTrainer(new OnlineRecipe(job).from(Model.of(model)), job.threads());
  }

  /** Collects settings. */
  public static final class Builder extends Trainer.Builder<Builder> {
    private @Nullable Model start;

    private Builder() {
      super(Method.CCE);
    }

    /**
     * Spends about this many times the default recipe's work. The work is counted, and never timed.
     */
    public Builder effort(double factor) {
      return with(Setting.EFFORT, factor);
    }

    /** The candidates to train, by their names in the manual. */
    public Builder candidates(String... names) {
      return set("candidates", String.join(",", names));
    }

    /** The models that each candidate averages, each stopped early on a fold of its own. */
    public Builder members(int count) {
      return with(Setting.MEMBERS, count);
    }

    /** Deals the rows into so many folds, of which each member holds one out; 0 holds none out. */
    public Builder folds(int count) {
      return with(Setting.FOLDS, count);
    }

    /** Keeps one model that trains on all rows, which the members only score. */
    public Builder refit(boolean on) {
      return with(Setting.REFIT, on);
    }

    /** Gives each numeric column a free curve over so many bins, and a flag for missing values. */
    public Builder bins(int count) {
      return with(Setting.BINS, count);
    }

    /** The widths of hidden layers; none for one layer. */
    public Builder hidden(int... widths) {
      return with(Setting.HIDDEN, Arrays.stream(widths).boxed().toList());
    }

    /** The share of the hidden layers' outputs that each step sets to zero. */
    public Builder hiddenDropout(double share) {
      return with(Setting.HIDDEN_DROPOUT, share);
    }

    /** Learns a gain on each input, at this factor on the rate; 0 learns none. */
    public Builder gainRate(double factor) {
      return with(Setting.GAIN_RATE, factor);
    }

    /** Keeps a running mean of the weights over about so many epochs; 0 keeps the last weights. */
    public Builder average(double epochs) {
      return with(Setting.AVERAGE, epochs);
    }

    /** The activation of the first hidden layer. */
    public Builder activation(Activation activation) {
      return with(Setting.ACTIVATION, activation);
    }

    public Builder neuronsPerClass(int neurons) {
      return with(Setting.NEURONS, PerClass.of(neurons));
    }

    /** Neurons by label. A class that is not named gets six. */
    public Builder neuronsPerClass(Map<String, Integer> neurons) {
      return with(Setting.NEURONS, PerClass.of(neurons));
    }

    /** Gives a class at most one neuron for this many of its rows; 0 sets no such bound. */
    public Builder rowsPerNeuron(int rows) {
      return with(Setting.ROWS_PER_NEURON, rows);
    }

    /** See {@link org.polytron.kernel.NeuronLayout#contrast()}. */
    public Builder contrast(double power) {
      return with(Setting.CONTRAST, power);
    }

    public Builder init(Init init) {
      return with(Setting.INIT, init);
    }

    /** See {@link Init}. */
    public Builder initScale(double scale) {
      return with(Setting.INIT_SCALE, scale);
    }

    public Builder optimizer(Optimizer optimizer) {
      return with(Setting.OPTIMIZER, optimizer);
    }

    /** The rows in one step. */
    public Builder batch(int rows) {
      return with(Setting.BATCH, rows);
    }

    /** The steps of the biases, as a multiple of what the rate makes them. */
    public Builder biasRate(double factor) {
      return with(Setting.BIAS_RATE, factor);
    }

    public Builder schedule(Schedule schedule) {
      return with(Setting.SCHEDULE, schedule);
    }

    /** See {@link Schedule#GEOMETRIC}. */
    public Builder rateDecay(double factor) {
      return with(Setting.RATE_DECAY, factor);
    }

    /** Each step divides the weights by 1 + rate x decay. */
    public Builder weightDecay(double decay) {
      return with(Setting.WEIGHT_DECAY, decay);
    }

    /** The standard deviation of the noise on each input, relative to an input's typical size. */
    public Builder noise(double deviation) {
      return with(Setting.NOISE, deviation);
    }

    /** The share of the inputs that each step sets to zero. */
    public Builder dropout(double share) {
      return with(Setting.DROPOUT, share);
    }

    /** Leaves rows whose loss is below this out of the update. */
    public Builder skip(double loss) {
      return with(Setting.SKIP, loss);
    }

    /** Divides the finished weights by this, which makes the probabilities less or more sure. */
    public Builder temperature(double temperature) {
      return with(Setting.TEMPERATURE, temperature);
    }

    /**
     * Goes on from a model: its weights, classes and encoder, and its settings where none is given.
     */
    public Builder startFrom(ProbabilisticClassifier model) {
      start = Model.of(model);
      return this;
    }

    @Override
    public CceTrainer build() {
      return new CceTrainer(job(start));
    }
  }
}
