package org.polytron.internal.cce;

import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.math.Maths;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.LaneLayer;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.train.Optimizer;

/**
 * One step of CCE training: scores, class-softmax, update. Threads divide rows, neurons and
 * features among them, and never a sum, so their number changes no bit.
 */
final class LayerStep {
  private static final Kernels KERNELS = Kernels.fastest();

  /** A multiple of the height of each common register tile. */
  static final int TILE_ROWS = 12;

  /**
   * The floats of scores that stay in the first-level cache between the product and the softmax.
   */
  private static final int CACHED_SCORES = 6144;

  private final Layer layer;
  private final Team team;
  private final Optimizer optimizer;
  private final Updater updater;
  private final ClassSoftmax[] softmaxes;
  private final Matrix scores;
  private final Matrix[] scoreViews;
  private final double[] classWeights;
  private final float[] factors;
  private final float[] losses;
  private final int[] activeRows;
  private final float skip;
  private final double weightDecay;
  private final float rowLength;
  private final int batchSize;

  /** Takes the whole step in place of the phases below, where that is faster. */
  private final @Nullable LaneLayer lanes;

  // The step under way, which the tasks read.
  private Batch batch;
  private int from;
  private int to;
  private int partRows;

  private final Team.Task scoreSlice = this::scoreSlice;
  private final Team.Task softmaxRows = this::softmaxRows;
  private final Team.Task scoreAndSoftmaxRows = this::scoreAndSoftmaxRows;

  /** For steps out of batches that are shaped like {@code first}. */
  LayerStep(MemberState state, Team team, Batch first) {
    Settings settings = state.design().settings();
    NeuronLayout layout = state.design().layout();
    int capacity = first.classes().length;
    this.team = team;
    this.batch = first;
    this.batchSize = settings.get(Setting.BATCH);
    this.optimizer = settings.get(Setting.OPTIMIZER);
    this.layer =
        new Layer(
            state.arrays(),
            first.inputs().columns(),
            layout.neurons(),
            optimizer == Optimizer.ADAM ? 2 : 0,
            team.size());
    this.scores = Matrix.zeros(capacity, layer.neurons);
    this.scoreViews = layer.viewsOf(scores);
    this.rowLength = (float) state.arrays().number(LayerLearner.ROW_LENGTH);
    this.updater =
        new Updater(
            layer,
            team,
            first.inputs(),
            scores,
            rowLength,
            settings.get(Setting.BIAS_RATE).floatValue());
    this.softmaxes = new ClassSoftmax[team.size()];
    for (int member = 0; member < softmaxes.length; member++) {
      softmaxes[member] = KERNELS.softmax(layout);
    }
    this.classWeights = state.arrays().vector(ClassTotals.WEIGHTS, layout.classes());
    this.factors = new float[capacity];
    this.losses = new float[capacity];
    this.activeRows = new int[capacity];
    this.skip = settings.get(Setting.SKIP).floatValue();
    this.weightDecay = settings.get(Setting.WEIGHT_DECAY);
    boolean plain = optimizer == Optimizer.SGD && skip == 0 && settings.get(Setting.BIAS_RATE) == 1;
    this.lanes =
        plain
                && team.size() == 1
                && first.inputs() instanceof Matrix
                && LaneLayer.suits(layout, layer.rows, batchSize)
            ? new LaneLayer(layout, layer.rows)
            : null;
  }

  Layer layer() {
    return layer;
  }

  /**
   * Learns from rows [first, end) of a batch on {@code threads} threads.
   *
   * @param taken the steps before this one
   * @return the sum of the rows' losses, before the update
   */
  double step(Batch rows, int first, int end, double rate, long taken, int threads) {
    batch = rows;
    from = first;
    to = end;
    if (weightDecay > 0) {
      layer.decay(1 / (1 + rate * weightDecay));
    }
    float factor =
        switch (optimizer) {
          case SGD -> (float) (-rate / layer.scale / (to - from));
          case ADAM -> 1 / rowLength / batchSize;
          case PA -> 1;
        };
    for (int row = from; row < to; row++) {
      factors[row] = optimizer == Optimizer.PA ? factor : factor * weight(row);
    }
    if (lanes == null) {
      findDeltas(threads);
      update(rate, taken, threads);
    } else {
      layer
          .lendTo(lanes)
          .step(
              (Matrix) batch.inputs(),
              (float) layer.scale,
              batch.classes(),
              factors,
              losses,
              from,
              to);
    }
    double loss = 0;
    for (int row = from; row < to; row++) {
      loss += losses[row];
    }
    return loss;
  }

  private void update(double rate, long taken, int threads) {
    int active = 0;
    for (int row = from; row < to; row++) {
      activeRows[active] = row;
      active += losses[row] < skip ? 0 : 1;
    }
    if (optimizer == Optimizer.PA && active > 0) {
      scalePassiveAggressive(rate);
    }
    if (optimizer == Optimizer.ADAM) {
      updater.adam(batch.inputs(), activeRows, active, rate / layer.scale, taken, threads);
    } else {
      updater.add(batch.inputs(), activeRows, active, threads);
    }
  }

  private float weight(int row) {
    return batch.weights()[row] * (float) classWeights[batch.classes()[row]];
  }

  /** Turns the single row's y - t into its step. The bias input is the 1 in |x|^2 + 1. */
  private void scalePassiveAggressive(double cap) {
    double squares = batch.inputs().squaredLength(from) * scores.squaredLength(from);
    double step = squares > 0 ? Math.min(cap * weight(from), losses[from] / squares) : 0;
    Layer.multiply(scores, from, (float) (-step / layer.scale));
  }

  /**
   * With few features the weights are small and the scores large, so threads take rows and share
   * the weights. With many, they take slices of the weights and share the scores.
   */
  private void findDeltas(int threads) {
    int count = to - from;
    if (count == 1) {
      partRows = 1;
      scoreAndSoftmaxRows(0, 0);
    } else if (layer.rows <= count) {
      int cached = Math.max(1, CACHED_SCORES / layer.neurons / TILE_ROWS) * TILE_ROWS;
      partRows = Math.min(cached, share(count, threads));
      team.run(threads, Maths.ceilDiv(count, partRows), scoreAndSoftmaxRows);
    } else {
      partRows = share(count, Maths.ceilDiv(threads, layer.slices.length));
      team.run(threads, layer.slices.length * Maths.ceilDiv(count, partRows), scoreSlice);
      partRows = share(count, threads);
      team.run(threads, Maths.ceilDiv(count, partRows), softmaxRows);
    }
  }

  /** One part's share of some rows, in whole tiles of four. */
  static int share(int count, int parts) {
    return Maths.ceilDiv(count, 4 * parts) * 4;
  }

  private void scoreAndSoftmaxRows(int part, int member) {
    for (int slice = 0; slice < layer.slices.length; slice++) {
      score(slice, part);
    }
    softmaxRows(part, member);
  }

  private void scoreSlice(int task, int member) {
    score(task % layer.slices.length, task / layer.slices.length);
  }

  private void score(int slice, int part) {
    int first = from + part * partRows;
    Inputs x = batch.inputs();
    KERNELS.scores(
        x, layer.slices[slice].weights(), scoreViews[slice], first, Math.min(to, first + partRows));
  }

  private void softmaxRows(int part, int member) {
    int first = from + part * partRows;
    softmaxes[member].gradient(
        scores,
        (float) layer.scale,
        batch.classes(),
        factors,
        skip,
        losses,
        first,
        Math.min(to, first + partRows));
  }
}
