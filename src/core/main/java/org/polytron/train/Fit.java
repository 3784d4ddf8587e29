package org.polytron.train;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.math.Maths;
import org.polytron.kernel.Matrix;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluator;
import org.polytron.model.ProbabilisticClassifier;

/** Takes a run to its end, epoch by epoch: progress, validation, early stopping and cancelling. */
final class Fit {
  /** The listener hears of progress about this often. */
  private static final long REPORT_NANOS = 20_000_000;

  private final TrainingRun run;
  private final ScaledData source;
  private final @Nullable Dataset validation;
  private final TrainingListener listener;
  private final int threads;
  private final int patience;
  private final long steps;
  private final List<Epoch> history;
  private @Nullable Matrix best;
  private long stretch = 1;
  private long epochNanos;

  Fit(
      TrainingState state,
      Dataset data,
      @Nullable Dataset validation,
      TrainingListener listener,
      int threads) {
    Settings settings = Settings.from(state.parts().provenance());
    this.patience = settings.count(Setting.PATIENCE);
    if (patience > 0 && validation == null) {
      throw new InvalidSettingException(
          "patience: stopping early needs validation data or a validation share");
    }
    this.run = new TrainingRun(state, threads);
    this.source = run.source(data);
    this.validation = validation;
    this.listener = listener;
    this.threads = threads;
    this.steps = state.plan().steps();
    this.history = new ArrayList<>(state.history());
    this.best = state.best();
    listener.onPlan(settings.shortFlags());
  }

  ProbabilisticClassifier toEnd() {
    try (run) {
      boolean goOn = true;
      while (goOn && run.step() < steps && !outOfPatience()) {
        goOn = takeStretch();
      }
      return run.model(best == null ? run.modelWeights() : best, Math.max(1, history.size()));
    }
  }

  /** The clock decides where stretches end, which changes no weight. */
  private boolean takeStretch() {
    long perEpoch = run.stepsPerEpoch(source.data().rows());
    long began = System.nanoTime();
    run.advance(source, Math.min(stretch, perEpoch - run.step() % perEpoch));
    long elapsed = System.nanoTime() - began;
    epochNanos += elapsed;
    stretch = Maths.clamp(elapsed < REPORT_NANOS ? 2 * stretch : stretch / 2, 1, perEpoch);
    boolean goOn = run.step() % perEpoch != 0 || listener.onEpoch(endEpoch());
    return listener.onProgress((double) run.step() / steps, () -> run.state(best, history)) && goOn;
  }

  private Epoch endEpoch() {
    int number = history.size() + 1;
    OptionalDouble loss = OptionalDouble.empty();
    OptionalDouble accuracy = OptionalDouble.empty();
    Matrix weights = null;
    if (validation != null) {
      weights = run.modelWeights();
      Evaluation result =
          new Evaluator(run.model(weights, number), threads).add(validation).result();
      loss = result.logLoss();
      accuracy = OptionalDouble.of(result.accuracy());
    }
    history.add(
        new Epoch(
            number, run.epochLoss() / source.data().rows(), epochNanos / 1e6, loss, accuracy));
    epochNanos = 0;
    if (patience > 0 && bestEpoch() == number) {
      best = weights;
    }
    return history.get(history.size() - 1);
  }

  private boolean outOfPatience() {
    return patience > 0 && history.size() - bestEpoch() >= patience;
  }

  /** The first epoch with the lowest validation loss, or 0. */
  private int bestEpoch() {
    int number = 0;
    double lowest = Double.POSITIVE_INFINITY;
    for (Epoch epoch : history) {
      if (epoch.validationLoss().orElse(lowest) < lowest) {
        lowest = epoch.validationLoss().getAsDouble();
        number = epoch.number();
      }
    }
    return number;
  }
}
