package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.math.Maths;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * A first layer whose weights are made anew after each step, from the parameters of a {@link
 * RampBasis} and a gain on each. So a row costs the same however many bins there are.
 *
 * <p>An update passes over the layer twice. On the way down, a few rows at a time, it sums the
 * gradient back to the ramps, finds the gains' and descends. On the way up it makes the weights.
 */
final class RampInput implements InputLayer {
  private static final Kernels KERNELS = Kernels.fastest();

  /** Strong, so that the gain of an input that tells nothing fades. */
  private static final double GAIN_DECAY = 1.0 / 16;

  /** The rows that stay in the first-level cache between the kernels of the way down. */
  private static final int CACHED_ROWS = 24;

  private final Optimisation optimisation;
  private final RowGroup[] groups;
  private final Pace pace;
  private final Team team;
  private final RampBasis basis;
  private final double[] means;
  private final int bias;
  private final Slices cut;
  private final Parameter[] ramps;
  private final Parameter gains;
  private final UpdateRule gainRule;

  /** Each row of the ramps times this is what it adds to the weights. */
  private final float[] factors;

  /** The same for the slope that the row's ramp shares. */
  private final float[] shared;

  /** Cut by the shape alone, since sums run across a block's columns. */
  private final Block[] blocks;

  /** For each group, the deltas of each strip. */
  private final Matrix[][] deltas;

  private final List<Strip> strips = new ArrayList<>();

  /** The parts into which a phase cuts each block or strip. */
  private int parts;

  private final Team.Task descend = (block, member) -> descend(block);
  private final Team.Task correlate = this::correlate;
  private final Team.Task solve = this::solve;
  private final Team.Task move = this::move;
  private final Team.Task makeWeights = (block, member) -> makeWeights(block);

  /** The gradient for the weights is added to, and is 0 again after a step. */
  private record Block(
      UpdateRule rule,
      Matrix weights,
      Matrix gradient,
      float[] scratch,
      float[] dots,
      List<Strip> added) {}

  /**
   * One group's gradient for a block, or with many threads for a narrower part of it.
   *
   * @param inBlock the block's columns that it is added to; null if it is the block's gradient
   *     itself
   */
  private record Strip(RowGroup rows, Matrix deltas, Matrix gradient, @Nullable Matrix inBlock) {}

  RampInput(StepSpec spec, NamedArrays arrays, RowGroup[] groups, Pace pace, Team team) {
    int width = spec.columns(0);
    this.optimisation = spec.optimisation();
    this.groups = groups;
    this.pace = pace;
    this.team = team;
    this.bias = spec.encoding().inputs() - 1;
    this.means = arrays.vector(RampBasis.MEANS, bias);
    this.basis = RampBasis.of(spec.encoding(), means, arrays.number(Step.ROW_LENGTH));
    this.cut = new Slices(width, Slices.USUAL_WIDTH);
    this.ramps =
        Parameter.read(
                arrays, Parameter.Role.LAYER, 0, basis.rows(), width, optimisation.hasMoments())
            .split(cut);
    this.gains =
        Parameter.read(arrays, Parameter.Role.GAINS, 0, 1, basis.rows(), optimisation.hasMoments());
    this.gainRule =
        new UpdateRule(
            gains,
            Matrix.zeros(1, basis.rows()),
            new float[] {1},
            -1,
            1,
            false,
            optimisation,
            pace);
    this.factors = new float[basis.rows()];
    this.shared = new float[bias];
    // During an update the weights are not needed, so the ramps' gradient has their place in the
    // cache.
    Matrix[] summed = cut.zeros(basis.rows());
    Matrix[] gradients = cut.zeros(bias + 1);
    this.blocks = new Block[cut.count()];
    Arrays.setAll(
        blocks,
        b ->
            new Block(
                new UpdateRule(ramps[b], summed[b], factors, bias, 1, true, optimisation, pace),
                summed[b].rowView(0, bias + 1),
                gradients[b],
                new float[CACHED_ROWS * Matrix.BLOCK],
                new float[basis.rows()],
                new ArrayList<>()));
    int perBlock =
        isDense()
            ? 1
            : Integer.highestOneBit(
                Maths.clamp(
                    team.size() / (blocks.length * groups.length), 1, cut.width() / Matrix.BLOCK));
    Slices narrow = new Slices(width, cut.width() / perBlock);
    this.deltas = new Matrix[groups.length][];
    Arrays.setAll(
        deltas,
        g ->
            spec.architecture().layers() == 1
                ? narrow.views(groups[g].last)
                : narrow.zeros(groups[g].last.rows()));
    for (int s = 0; s < narrow.count(); s++) {
      Block block = blocks[s / perBlock];
      Matrix view =
          new Slices(block.gradient.columns(), narrow.width()).view(block.gradient, s % perBlock);
      for (int g = 0; g < groups.length; g++) {
        // A team's tasks go round its members, so this is the group whose thread will take the
        // block.
        boolean inPlace = perBlock == 1 && g == s % groups.length;
        Strip strip =
            new Strip(groups[g], deltas[g][s], inPlace ? view : view.copy(), inPlace ? null : view);
        strips.add(strip);
        if (!inPlace) {
          block.added.add(strip);
        }
      }
    }
    setFactors();
    team.run(1, blocks.length, makeWeights);
  }

  @Override
  public Slices slices() {
    return cut;
  }

  @Override
  public Matrix weights(int slice) {
    return blocks[slice].weights;
  }

  @Override
  public Matrix[] deltas(int group) {
    return deltas[group];
  }

  private boolean isDense() {
    return groups[0].inputs() instanceof Matrix;
  }

  @Override
  public float sharpness() {
    return 1;
  }

  @Override
  public boolean begin() {
    return false;
  }

  @Override
  public void weigh(RowGroup rows, int from, int to) {
    for (int row = from; row < to; row++) {
      rows.factors[row] = rows.weight(row) / optimisation.batch();
    }
  }

  /** A range of features takes a search in each sparse row, which costs more than it shares out. */
  @Override
  public int beginUpdate() {
    parts = isDense() ? Maths.ceilDiv(pace.threads, strips.size()) : 1;
    return strips.size() * parts;
  }

  @Override
  public void update(int task, int member) {
    Strip strip = strips.get(task % strips.size());
    RowGroup rows = strip.rows;
    int share = Slices.share(bias + 1, parts);
    int first = Math.min(bias + 1, task / strips.size() * share);
    int end = Math.min(bias + 1, first + share);
    if (strip.inBlock == null) {
      KERNELS.update(
          rows.active, strip.deltas, strip.gradient, rows.activeFrom, rows.activeTo, first, end);
    } else {
      KERNELS.gradient(
          rows.active, strip.deltas, strip.gradient, rows.activeFrom, rows.activeTo, first, end);
    }
  }

  @Override
  public void endUpdate() {
    team.run(pace.threads, blocks.length, descend);
    if (blocks[0].rule.isMuon()) {
      parts = Maths.ceilDiv(pace.threads, blocks.length);
      team.run(pace.threads, blocks.length * parts, correlate);
      team.run(pace.threads, blocks.length, solve);
      team.run(pace.threads, blocks.length * parts, move);
    }
    if (optimisation.gainRate() > 0) {
      descendGains();
    }
    team.run(pace.threads, blocks.length, makeWeights);
  }

  /**
   * The rule may spoil a row of the gradient, so it keeps one behind the sums, which carry on from
   * their last.
   */
  private void descend(int b) {
    Block block = blocks[b];
    UpdateRule rule = block.rule;
    for (int to = bias, done = bias; ; to -= CACHED_ROWS) {
      int from = Math.max(0, to - CACHED_ROWS);
      for (Strip strip : block.added) {
        KERNELS
            .rows()
            .combine(
                1,
                strip.gradient,
                1,
                Objects.requireNonNull(strip.inBlock),
                from,
                to == bias ? bias + 1 : to);
      }
      KERNELS
          .rows()
          .sumBack(
              basis.ramps(),
              block.gradient,
              rule.values,
              rule.gradient,
              block.scratch,
              block.dots,
              from,
              to);
      if (from == 0) {
        rule.descend(0, done);
        rule.descend(bias, basis.rows());
        return;
      }
      rule.descend(from + 1, done);
      done = from + 1;
    }
  }

  private void correlate(int task, int member) {
    blocks[task % blocks.length].rule.correlate(task / blocks.length, parts);
  }

  private void solve(int block, int member) {
    blocks[block].rule.solve();
  }

  private void move(int task, int member) {
    blocks[task % blocks.length].rule.move(task / blocks.length, parts);
  }

  private void descendGains() {
    float[] dots = blocks[0].dots;
    for (int b = 1; b < blocks.length; b++) {
      add(blocks[b].dots, dots);
    }
    multiply(dots, 0, basis.heights(), gainRule.gradient.array(), gainRule.gradient.offset(0));
    double gainRate = optimisation.gainRate();
    gainRule.descend(0, 1, gainRate * pace.size, 1 / (1 + gainRate * pace.rate * GAIN_DECAY));
    gains.values().set(0, bias, 1);
    setFactors();
  }

  private void setFactors() {
    multiply(gains.values().array(), gains.values().offset(0), basis.heights(), factors, 0);
    float[] spans = basis.ramps().spans();
    int[] slopes = basis.ramps().slopes();
    for (int k = 0; k < bias; k++) {
      shared[k] = spans[k] * factors[slopes[k]];
    }
  }

  private void makeWeights(int b) {
    KERNELS
        .rows()
        .runningSums(basis.ramps(), factors, shared, ramps[b].values(), blocks[b].weights);
  }

  private static void add(float[] values, float[] sums) {
    for (int k = 0; k < sums.length; k++) {
      sums[k] += values[k];
    }
  }

  private static void multiply(float[] values, int from, float[] by, float[] out, int at) {
    for (int k = 0; k < by.length; k++) {
      out[at + k] = values[from + k] * by[k];
    }
  }

  @Override
  public Matrix layer(double factor) {
    Matrix layer = cut.join(this::weights);
    PlainInput.multiply(layer, (float) factor);
    return layer;
  }

  @Override
  public void save(NamedArrays arrays) {
    gains
        .map(Matrix::copy)
        .save(Parameter.join(ramps, cut).save(arrays))
        .put(RampBasis.MEANS, means);
  }
}
