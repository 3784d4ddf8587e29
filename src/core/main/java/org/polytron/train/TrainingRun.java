package org.polytron.train;

import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Pacer;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.ModelParts;
import org.polytron.model.ProbabilisticClassifier;

/**
 * CCE training one stretch of steps at a time, for code that schedules it itself, as a cluster
 * does. It starts from {@link CceTrainer#prepare} or from an earlier {@link #state()}. One thread
 * at a time may use it.
 */
public final class TrainingRun implements AutoCloseable {
  /** Small steps fetch this many rows at once, so that their cache misses overlap. */
  private static final int FETCH_ROWS = 32;

  /** A step of fewer multiply-adds than this is over before threads could agree on it. */
  private static final double SHARED_WORK = 4e5;

  private static final double WARM_UP = 0.05;

  private final Description description;
  private final TrainingState.Plan plan;
  private final Settings settings;
  private final Team team;
  private final Pacer pacer;
  private final Learner learner;
  private final Perturbation perturbation;
  private final @Nullable Batch[] windows;
  private final int batchSize;
  private final int windowRows;
  private final double rate;
  private final double rateDecay;
  private final boolean linear;
  private long step;
  private double epochLoss;

  /** A run on at most {@code threads} threads. */
  public TrainingRun(TrainingState state, int threads) {
    ModelParts parts = state.parts();
    this.description = Description.of(parts);
    this.plan = state.plan();
    this.settings = Settings.from(parts.provenance()).over(Settings.PAPER);
    this.step = state.step();
    this.epochLoss = state.epochLoss();
    this.batchSize = settings.count(Setting.BATCH);
    this.windowRows = Math.max(1, FETCH_ROWS / batchSize) * batchSize;
    this.rate = settings.number(Setting.RATE);
    this.rateDecay = settings.number(Setting.RATE_DECAY);
    this.linear = settings.is(Setting.SCHEDULE, Schedule.LINEAR);
    this.team = new Team(batchSize > 1 && stepWork(parts) >= SHARED_WORK ? threads : 1);
    this.pacer = new Pacer(team.size());
    Batch first = new Batch(parts.scaling(), windowRows);
    this.windows = new Batch[team.size()];
    this.windows[0] = first;
    this.learner = new Learner(state, settings, team, first, batchSize);
    this.perturbation = new Perturbation(settings, parts.scaling(), plan.rowLength());
  }

  private double stepWork(ModelParts parts) {
    return (double) batchSize
        * Matrix.padded(parts.layout().neurons())
        * (parts.scaling().features() + 16);
  }

  /** The state at the end of a whole run on the calling thread. */
  static TrainingState finish(TrainingState start, Dataset data) {
    try (TrainingRun run = new TrainingRun(start, 1)) {
      run.advance(data, Long.MAX_VALUE);
      return run.state();
    }
  }

  /** The steps taken so far. */
  public long step() {
    return step;
  }

  /** The steps that one pass over this many rows takes. */
  public long stepsPerEpoch(long rows) {
    return Maths.ceilDiv(rows, batchSize);
  }

  /**
   * Takes more steps, up to the plan's last. They go through the data epoch by epoch, each in its
   * own shuffled order, from where a run that had this data from the start would be.
   */
  public void advance(Dataset data, long steps) {
    advance(source(data), steps);
  }

  void advance(ScaledData source, long steps) {
    long rows = source.data().rows();
    long perEpoch = stepsPerEpoch(rows);
    long end = step + Math.min(steps, plan.steps() - step);
    while (step < end) {
      long epoch = step / perEpoch;
      long first = step % perEpoch;
      long last = Math.min(perEpoch, first + end - step);
      epochLoss = first == 0 ? 0 : epochLoss;
      Permutation order = new Permutation(rows, Randomness.SHUFFLE.seed(settings.seed(), epoch));
      learn(source, order, first * batchSize, Math.min(rows, last * batchSize), epoch);
    }
  }

  /** The data as this run's batches come from it. */
  ScaledData source(Dataset data) {
    return description.source(data, plan.basis());
  }

  /** Learns from positions [from, to) of an order. Each thread fetches whole windows of rows. */
  void learn(ScaledData source, LongUnaryOperator order, long from, long to, long epoch) {
    long noiseSeed = Randomness.NOISE.seed(settings.seed(), epoch);
    double epochRate =
        linear || rateDecay == 1 ? rate : rate * StrictMath.pow(rateDecay, (double) epoch);
    for (long at = from; at < to; ) {
      long began = System.nanoTime();
      long first = at;
      int threads = pacer.threads();
      int count = (int) Math.min(threads, Maths.ceilDiv(to - at, windowRows));
      team.run(
          threads,
          count,
          (w, member) -> fetch(w, source, order, first + (long) w * windowRows, to, noiseSeed));
      for (int w = 0; w < count; w++) {
        at += learn(Objects.requireNonNull(windows[w]), epochRate, threads);
      }
      pacer.record(at - first, System.nanoTime() - began);
      if (!Double.isFinite(epochLoss)) {
        throw new DivergenceException((int) epoch + 1, rate);
      }
    }
  }

  private void fetch(
      int w, ScaledData source, LongUnaryOperator order, long from, long to, long noiseSeed) {
    Batch window = windows[w] == null ? new Batch(source.scaling(), windowRows) : windows[w];
    windows[w] = window;
    source.load(window, order, from, (int) Math.min(windowRows, to - from));
    perturbation.apply(window, noiseSeed);
  }

  private int learn(Batch window, double epochRate, int threads) {
    for (int row = 0; row < window.size(); row += batchSize) {
      double now = linear ? epochRate * linearShare() : epochRate;
      epochLoss +=
          learner.step(window, row, Math.min(window.size(), row + batchSize), now, step++, threads);
    }
    return window.size();
  }

  private double linearShare() {
    double done = (step + 0.5) / plan.steps();
    return Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
  }

  double epochLoss() {
    return epochLoss;
  }

  /** A copy of the run as it stands. */
  public TrainingState state() {
    return state(null, List.of());
  }

  TrainingState state(@Nullable Matrix best, List<Epoch> history) {
    Layer layer = learner.layer();
    return new TrainingState(
        parts(layer.heldWeights(), history.size() + 1),
        layer.scale,
        layer.moments(),
        best,
        plan,
        step,
        epochLoss,
        history);
  }

  /** The model as it stands. */
  public ProbabilisticClassifier model() {
    return model(modelWeights(), 1);
  }

  Matrix modelWeights() {
    Matrix weights = learner.layer().modelWeights(1 / settings.number(Setting.TEMPERATURE));
    return plan.basis() == null ? weights : Basis.product(plan.basis(), weights);
  }

  /** The model with these weights, which came out of the given epoch. */
  ProbabilisticClassifier model(Matrix weights, int epoch) {
    return (ProbabilisticClassifier) Classifier.of(parts(weights, epoch));
  }

  private ModelParts parts(Matrix weights, int epoch) {
    if (!weights.isFinite()) {
      throw new DivergenceException(epoch, rate);
    }
    return description.with(weights);
  }

  @Override
  public void close() {
    team.close();
  }
}
