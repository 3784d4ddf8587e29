package org.polytron.train;

import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.model.ProbabilisticClassifier;

/**
 * Trains a layer on the competitive cross-entropy; with one neuron a class, on the ordinary one.
 * Settings that are left open come from the {@link Recipe}. The same data and settings give the
 * same weights on any number of threads and at any vector width.
 */
public final class CceTrainer implements Trainer {
  private final Settings given;
  private final int threads;
  private final TrainingListener listener;
  private final @Nullable Dataset validation;
  private final @Nullable ProbabilisticClassifier start;

  private CceTrainer(Builder builder) {
    this.given = builder.settings;
    this.threads = builder.threads;
    this.listener = builder.listener;
    this.validation = builder.validation;
    this.start = builder.start;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The settings that were given, by the names that {@link Builder#set} takes. */
  public Map<String, String> flags() {
    return given.flags();
  }

  @Override
  public ProbabilisticClassifier fit(Dataset data) {
    Holdout holdout = Holdout.of(data, validation, given.over(Settings.PAPER));
    Dataset training = weighted(holdout.training());
    return new Fit(
            prepare(training, training.rows()), training, holdout.validation(), listener, threads)
        .toEnd();
  }

  /**
   * Finishes a run from a state that a {@link TrainingListener} took, with the same result as if it
   * had never stopped. The settings are the state's; the data, validation included, must be the
   * same.
   */
  public ProbabilisticClassifier resume(TrainingState state, Dataset data) {
    Holdout holdout = Holdout.of(data, validation, Settings.from(state.parts().provenance()));
    Dataset training = weighted(holdout.training());
    if (new ColumnStatistics(training).fingerprint() != state.plan().fingerprint()) {
      throw new InvalidDataException("the data is not the data that this run began with");
    }
    return new Fit(state, training, holdout.validation(), listener, threads).toEnd();
  }

  /**
   * Chooses the settings, the scaling and the starting weights for a {@link TrainingRun} over
   * {@code rows} rows, from a sample of them whose labels name every class.
   */
  public TrainingState prepare(Dataset sample, long rows) {
    ClassTotals totals = ClassTotals.ofLearnable(sample);
    ColumnStatistics statistics = new ColumnStatistics(sample);
    long fingerprint = statistics.fingerprint();
    boolean paper = given.is(Setting.RECIPE, Recipe.PAPER);
    if (start != null) {
      Settings before =
          Settings.from(start.provenance())
              .over(Settings.PAPER)
              .with(Setting.TEMPERATURE, 1)
              .with(Setting.METRIC, Metric.NONE)
              .with(Setting.VALIDATION_SHARE, 0)
              .with(Setting.PATIENCE, 0);
      if (given.is(Setting.OPTIMIZER, Optimizer.PA)) {
        before = before.with(Setting.BATCH, 1);
      }
      return Preparation.startAt(
          start.parts(),
          sample,
          ClassTotals.of(Description.align(sample, start.labels())),
          given.over(paper ? Settings.PAPER : before),
          rows,
          fingerprint);
    }
    DefaultRecipe recipe = new DefaultRecipe(given, statistics, totals, rows);
    Settings settings = paper ? given.over(Settings.PAPER) : recipe.choose(listener, threads);
    Scaling scaling = recipe.scaling(settings.choice(Setting.SCALE, Scale.class));
    return Preparation.start(sample, totals, scaling, settings, rows, fingerprint);
  }

  /** Online learning of these classes. Unless told otherwise it is passive-aggressive. */
  public OnlineTrainer online(List<String> labels) {
    return OnlineTrainer.fresh(given, labels, threads);
  }

  /** Online learning that goes on from a model, with its classes and its scaling. */
  public OnlineTrainer online(ProbabilisticClassifier model) {
    return OnlineTrainer.from(given, model, threads);
  }

  /** Leaves out rows of weight 0, which must shape neither the scaling nor the settings. */
  private static Dataset weighted(Dataset data) {
    LongPredicate counts = row -> data.weightOf(row) > 0;
    long kept = LongStream.range(0, data.rows()).filter(counts).count();
    return kept == data.rows() || kept == 0
        ? data
        : data.select(LongStream.range(0, data.rows()).filter(counts).toArray());
  }

  /** Collects settings. Each method checks its value at once. */
  public static final class Builder {
    private Settings settings = Settings.NONE;
    private int threads = Team.allCores();
    private TrainingListener listener = TrainingListener.NONE;
    private @Nullable Dataset validation;
    private @Nullable ProbabilisticClassifier start;

    private Builder() {}

    /** Gives a setting by the name of its flag, such as {@code set("weight-decay", "0.01")}. */
    public Builder set(String flag, String value) {
      return with(Setting.named(flag), value);
    }

    /** Gives several settings by the names of their flags. */
    public Builder set(Map<String, String> flags) {
      flags.forEach(this::set);
      return this;
    }

    public Builder recipe(Recipe recipe) {
      return with(Setting.RECIPE, Setting.spell(recipe));
    }

    public Builder scale(Scale scale) {
      return with(Setting.SCALE, Setting.spell(scale));
    }

    public Builder metric(Metric metric) {
      return with(Setting.METRIC, Setting.spell(metric));
    }

    public Builder neuronsPerClass(int neurons) {
      return with(Setting.NEURONS, neurons);
    }

    /** Neurons by label. A class that is not named gets six. */
    public Builder neuronsPerClass(Map<String, Integer> neurons) {
      return with(Setting.NEURONS, PerClass.format(neurons));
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
      return with(Setting.INIT, Setting.spell(init));
    }

    /** See {@link Init}. */
    public Builder initScale(double scale) {
      return with(Setting.INIT_SCALE, scale);
    }

    public Builder optimizer(Optimizer optimizer) {
      return with(Setting.OPTIMIZER, Setting.spell(optimizer));
    }

    public Builder epochs(int epochs) {
      return with(Setting.EPOCHS, epochs);
    }

    /** The rows in one step. */
    public Builder batch(int rows) {
      return with(Setting.BATCH, rows);
    }

    /** The first or the peak rate; for {@link Optimizer#PA}, the largest step. */
    public Builder rate(double rate) {
      return with(Setting.RATE, rate);
    }

    /** The steps of the biases, as a multiple of what the rate makes them. */
    public Builder biasRate(double factor) {
      return with(Setting.BIAS_RATE, factor);
    }

    public Builder schedule(Schedule schedule) {
      return with(Setting.SCHEDULE, Setting.spell(schedule));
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

    /** Multiplies the weights of rows by label. A class that is not named keeps 1. */
    public Builder classWeights(Map<String, Double> weights) {
      return with(Setting.CLASS_WEIGHTS, PerClass.format(weights));
    }

    /** Gives every class the same total weight. */
    public Builder balancedClasses() {
      return with(Setting.CLASS_WEIGHTS, Setting.BALANCED);
    }

    /** Scores the model on this data after each epoch. */
    public Builder validation(Dataset data) {
      validation = data;
      return this;
    }

    /** Holds this share of the rows out of training, as validation data. */
    public Builder validationShare(double share) {
      return with(Setting.VALIDATION_SHARE, share);
    }

    /**
     * Stops after this many epochs without a lower validation loss, and keeps the best; 0 is off.
     */
    public Builder patience(int epochs) {
      return with(Setting.PATIENCE, epochs);
    }

    public Builder seed(long seed) {
      return with(Setting.SEED, Long.toString(seed));
    }

    /**
     * Goes on from a model: its weights, classes and scaling, and its settings where none is given.
     */
    public Builder startFrom(ProbabilisticClassifier model) {
      start = model;
      return this;
    }

    /** The most threads to use; by default one a core. Fewer are used whenever that is faster. */
    public Builder threads(int count) {
      threads = Team.checkSize(count);
      return this;
    }

    public Builder listener(TrainingListener observer) {
      listener = observer;
      return this;
    }

    public CceTrainer build() {
      return new CceTrainer(this);
    }

    private Builder with(Setting setting, double value) {
      return with(setting, Setting.plain(value));
    }

    private Builder with(Setting setting, String value) {
      settings = settings.with(setting, value);
      return this;
    }
  }
}
