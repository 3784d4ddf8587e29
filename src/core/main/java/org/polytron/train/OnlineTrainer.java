package org.polytron.train;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Labels;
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
          .with(Setting.SCALE, Scale.STANDARD)
          .with(Setting.NEURONS, 16)
          .with(Setting.INIT, Init.KMEANS)
          .with(Setting.INIT_SCALE, 8)
          .with(Setting.OPTIMIZER, Optimizer.PA)
          .with(Setting.RATE, 0.2);

  private static final Settings FOR_WORDS =
      DEFAULTS
          .with(Setting.SCALE, Scale.TFIDF)
          .with(Setting.NEURONS, 1)
          .with(Setting.INIT, Init.UNIFORM)
          .with(Setting.INIT_SCALE, 0.01)
          .with(Setting.RATE, 5);

  private static final int FEWEST_ROWS = 4;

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
      throw new InvalidSettingException(
          "labels: expected two or more, all different, found " + labels);
    }
    Settings checked = complete(given, DEFAULTS);
    return new OnlineTrainer(
        sample -> start(Description.align(sample, classes), given, checked), threads);
  }

  private static TrainingState start(Dataset sample, Settings given, Settings checked) {
    if (sample.rows() < FEWEST_ROWS && !given.is(Setting.SCALE, Scale.NONE)) {
      throw new InvalidDataException(
          "the scaling cannot be fixed from "
              + sample.rows()
              + " rows; start with "
              + FEWEST_ROWS
              + " or more, call scaleBy with a sample, or choose the scale none");
    }
    ColumnStatistics statistics = new ColumnStatistics(sample);
    Settings settings = checked;
    if (Profile.of(statistics) == Profile.WORDS) {
      settings = complete(given, FOR_WORDS);
    } else if (statistics.isSparse()) {
      settings = complete(given, DEFAULTS.with(Setting.SCALE, Scale.ROBUST));
    }
    Scaling scaling =
        keepingAllFeatures(
            ScalingFitter.fit(settings.choice(Setting.SCALE, Scale.class), statistics));
    ClassTotals totals = ClassTotals.even(sample.labels().size());
    return Preparation.start(sample, totals, scaling, settings, Preparation.ENDLESS, 0);
  }

  /** A feature that has not varied yet may do so later, so it gets the others' median scale. */
  private static Scaling keepingAllFeatures(Scaling fitted) {
    float[] scales = fitted.scales();
    double[] used =
        IntStream.range(0, scales.length)
            .mapToDouble(j -> scales[j])
            .filter(scale -> scale > 0)
            .sorted()
            .toArray();
    for (int j = 0; j < scales.length; j++) {
      if (scales[j] == 0) {
        scales[j] = used.length == 0 ? 1 : (float) used[used.length / 2];
      }
    }
    return new Scaling(
        fitted.fills(),
        fitted.centres(),
        scales,
        fitted.gains(),
        fitted.unitRows(),
        fitted.sparse());
  }

  static OnlineTrainer from(Settings given, ProbabilisticClassifier model, int threads) {
    Settings settings = complete(given, DEFAULTS);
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

  private static Settings complete(Settings given, Settings usual) {
    Settings defaults = given.is(Setting.RECIPE, Recipe.PAPER) ? Settings.PAPER : usual;
    if (given.has(Setting.OPTIMIZER) && !given.is(Setting.OPTIMIZER, Optimizer.PA)) {
      defaults = defaults.with(Setting.RATE, 0.1);
    }
    if (given.is(Setting.INIT, Init.UNIFORM)) {
      defaults = defaults.with(Setting.INIT_SCALE, 0.01);
    }
    Settings settings = given.over(defaults);
    if (settings.text(Setting.CLASS_WEIGHTS).equals(Setting.BALANCED)) {
      throw new InvalidSettingException(
          "class-weights: online learning cannot know the classes' sizes; give the weights");
    }
    return settings
        .with(Setting.SCHEDULE, Schedule.GEOMETRIC)
        .with(Setting.RATE_DECAY, 1)
        .with(Setting.EPOCHS, 1)
        .with(Setting.ROWS_PER_NEURON, 0);
  }

  /**
   * Fixes the scaling and the starting weights from a sample, and takes no step. Otherwise the
   * first batch fixes them, and should then be large enough to show every feature's range.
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
