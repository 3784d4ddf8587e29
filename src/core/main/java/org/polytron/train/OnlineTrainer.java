package org.polytron.train;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.ColumnStatistics;
import org.polytron.data.Dataset;
import org.polytron.data.Labels;
import org.polytron.data.Scale;
import org.polytron.model.ProbabilisticClassifier;

/**
 * Learns from batches as they come, each of which may hold any of the classes. {@link
 * CceTrainer#online} makes one. One thread at a time may use it.
 */
public final class OnlineTrainer implements AutoCloseable {
  /** The defaults of online learning, where there is no schedule and nothing to race on. */
  private static final Settings DEFAULTS =
      Settings.PAPER
          .with(Setting.RECIPE, Recipe.DEFAULT)
          .with(Setting.NEURONS, 16)
          .with(Setting.OPTIMIZER, Optimizer.PA)
          .with(Setting.RATE, 1);

  private final Function<Dataset, TrainingState> starter;
  private final int threads;
  private @Nullable TrainingRun run;
  private long batches;

  private OnlineTrainer(Function<Dataset, TrainingState> starter, int threads) {
    this.starter = starter;
    this.threads = threads;
  }

  static OnlineTrainer fresh(Settings given, List<String> labels, int threads) {
    List<String> classes = new Labels(labels).names();
    if (classes.size() < Math.max(2, labels.size())) {
      throw new IllegalArgumentException(
          "labels: expected two or more, all different, found " + labels);
    }
    Settings settings = complete(given);
    return new OnlineTrainer(
        sample -> {
          Dataset data = Description.align(sample, classes);
          ColumnStatistics statistics = new ColumnStatistics(data);
          Scale scale =
              given.has(Setting.SCALE) || given.is(Setting.RECIPE, Recipe.PAPER)
                  ? settings.choice(Setting.SCALE, Scale.class)
                  : statistics.isSparse() ? Scale.MAX : Scale.STANDARD;
          return Preparation.start(
              data,
              ClassTotals.even(classes.size()),
              scale.fit(statistics),
              settings.with(Setting.SCALE, scale),
              Preparation.ENDLESS,
              0);
        },
        threads);
  }

  static OnlineTrainer from(Settings given, ProbabilisticClassifier model, int threads) {
    Settings settings = complete(given);
    return new OnlineTrainer(
        data ->
            Preparation.startAt(
                model.parts(),
                data,
                ClassTotals.even(model.labels().size()),
                settings,
                Preparation.ENDLESS,
                0),
        threads);
  }

  private static Settings complete(Settings given) {
    Settings defaults = given.is(Setting.RECIPE, Recipe.PAPER) ? Settings.PAPER : DEFAULTS;
    if (given.has(Setting.OPTIMIZER) && !given.is(Setting.OPTIMIZER, Optimizer.PA)) {
      defaults = defaults.with(Setting.RATE, 0.1);
    }
    Settings settings = given.over(defaults);
    if (settings.text(Setting.CLASS_WEIGHTS).equals(Setting.BALANCED)) {
      throw new IllegalArgumentException(
          "class-weights: online learning cannot know the classes' sizes; give the weights");
    }
    return settings
        .with(Setting.SCHEDULE, Schedule.GEOMETRIC)
        .with(Setting.RATE_DECAY, 1)
        .with(Setting.EPOCHS, 1)
        .with(Setting.ROWS_PER_NEURON, 0);
  }

  /**
   * Fixes the scaling from a sample, and learns nothing from it. Otherwise the first batch fixes
   * it, and should then be large enough to show every feature's range.
   */
  public OnlineTrainer scaleBy(Dataset sample) {
    if (run != null) {
      throw new IllegalStateException("the scaling is already fixed");
    }
    started(sample);
    return this;
  }

  /** Takes one pass over the rows, in their order and at a constant rate. */
  public OnlineTrainer partialFit(Dataset batch) {
    TrainingRun current = started(batch);
    current.learn(current.source(batch), LongUnaryOperator.identity(), 0, batch.rows(), batches++);
    return this;
  }

  /** The model as it stands, which later batches do not change. */
  public ProbabilisticClassifier model() {
    if (run == null) {
      throw new IllegalStateException("there is no model before the first batch or sample");
    }
    return run.model();
  }

  private TrainingRun started(Dataset data) {
    if (run == null) {
      run = new TrainingRun(starter.apply(data), threads);
    }
    return run;
  }

  /** Lets any helper threads end. */
  @Override
  public void close() {
    if (run != null) {
      run.close();
    }
  }
}
