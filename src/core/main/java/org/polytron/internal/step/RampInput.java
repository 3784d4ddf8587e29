package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * A first layer whose weights are made anew after each step, from the parameters of a {@link
 * RampBasis} and a gain on each. So a row costs the same however many bins there are.
 *
 * <p>An update passes over the layer twice. On the way down, a few rows at a time, it sums the
 * gradient back to the ramps, finds the gains' and descends. On the way up it makes the weights.
 * Threads share both ways, by blocks of the columns and pieces of the rows; between the two, each
 * block is on one thread.
 */
final class RampInput implements InputLayer {
  private static final Kernels KERNELS = Kernels.fastest();

  /** Strong, so that the gain of an input that tells nothing fades. */
  private static final double GAIN_DECAY = 1.0 / 16;

  /** The rows that stay in the first-level cache between the kernels of the way down. */
  private static final int CACHED_ROWS = 24;

  /** Each piece adds a little to the work between the two ways. */
  private static final int FEWEST_PIECE_ROWS = 128;

  private static final int MOST_PIECES = 16;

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

  /** Likewise: the first row of each piece, and then the bias's. */
  private final int[] starts;

  /** Each thread's. */
  private final float[][] scratch;

  /** For each group, the deltas of each strip. */
  private final Matrix[][] deltas;

  private final List<Strip> strips = new ArrayList<>();

  /** The parts into which each strip is cut. */
  private int parts;

  private final Team.Task down = this::down;
  private final Team.Task turn = this::turn;
  private final Team.Task up = this::up;

  /**
   * The gradient for the weights is added to, and is 0 again after a step.
   *
   * @param biases each piece's term of the weights' last row; the first is that row itself
   */
  private record Block(
      UpdateRule rule,
      Matrix weights,
      Matrix gradient,
      Matrix[] biases,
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
            gains, Matrix.zeros(1, basis.rows()), new float[] {1}, -1, 1, 0, optimisation, pace);
    this.factors = new float[basis.rows()];
    this.shared = new float[bias];
    this.starts = basis.pieces(Math.max(FEWEST_PIECE_ROWS, Math.ceilDiv(bias, MOST_PIECES)));
    this.scratch =
        new float[team.size()][Math.max(CACHED_ROWS, basis.rows() - bias) * Matrix.BLOCK];
    // During an update the weights are not needed, so the ramps' gradient has their place in the
    // cache.
    Matrix[] summed = cut.zeros(basis.rows());
    Matrix[] gradients = cut.zeros(bias + 1);
    this.blocks = new Block[cut.count()];
    Arrays.setAll(
        blocks,
        b ->
            new Block(
                new UpdateRule(
                    ramps[b], summed[b], factors, bias, 1, pieces() + 1, optimisation, pace),
                summed[b].rowView(0, bias + 1),
                gradients[b],
                biases(summed[b]),
                new float[basis.rows()],
                new ArrayList<>()));
    int perBlock =
        isDense()
            ? 1
            : Integer.highestOneBit(
                Math.clamp(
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
    for (int task = 0; task < blocks.length * pieces(); task++) {
      makeWeights(task % blocks.length, task / blocks.length);
    }
    addBiases();
  }

  private int pieces() {
    return starts.length - 1;
  }

  private Matrix[] biases(Matrix weights) {
    Matrix[] biases = new Matrix[pieces()];
    Arrays.setAll(
        biases,
        piece -> piece == 0 ? weights.rowView(bias, bias + 1) : Matrix.zeros(1, weights.columns()));
    return biases;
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
    parts = isDense() ? Math.ceilDiv(pace.threads, strips.size()) : 1;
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
    for (Block block : blocks) {
      addStrips(block, bias, bias + 1);
      KERNELS.rows().beginBack(basis.ramps(), block.gradient, block.rule.gradient);
    }
    team.run(pace.threads, blocks.length * pieces(), down);
    team.run(pace.threads, blocks.length, turn);
    if (optimisation.gainRate() > 0) {
      descendGains();
    }
    team.run(pace.threads, blocks.length * pieces(), up);
    addBiases();
  }

  private static void addStrips(Block block, int from, int to) {
    for (Strip strip : block.added) {
      KERNELS.rows().combine(1, strip.gradient, 1, Objects.requireNonNull(strip.inBlock), from, to);
    }
  }

  /**
   * The rule may spoil a row of the gradient, so it keeps one behind the sums, which carry on from
   * their last.
   */
  private void down(int task, int member) {
    Block block = blocks[task % blocks.length];
    UpdateRule rule = block.rule;
    int piece = task / blocks.length;
    int first = starts[piece];
    int end = starts[piece + 1];
    for (int to = end, done = end; to > first; to -= CACHED_ROWS) {
      int from = Math.max(first, to - CACHED_ROWS);
      int spent = from == first ? from : from + 1;
      addStrips(block, from, to);
      KERNELS
          .rows()
          .sumBack(
              basis.ramps(),
              block.gradient,
              rule.values,
              rule.gradient,
              scratch[member],
              block.dots,
              from,
              to);
      rule.descend(spent, done);
      done = spent;
    }
    rule.correlate(piece, first, end);
  }

  /** The bias and the slopes go all the way here, since they belong to no piece. */
  private void turn(int b, int member) {
    UpdateRule rule = blocks[b].rule;
    KERNELS
        .rows()
        .dots(rule.gradient, rule.values, scratch[member], blocks[b].dots, bias, basis.rows());
    rule.descend(bias, basis.rows());
    rule.correlate(pieces(), bias, basis.rows());
    rule.solve();
    rule.move(bias, basis.rows());
  }

  private void up(int task, int member) {
    int piece = task / blocks.length;
    blocks[task % blocks.length].rule.move(starts[piece], starts[piece + 1]);
    makeWeights(task % blocks.length, piece);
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

  private void makeWeights(int b, int piece) {
    Matrix term = blocks[b].biases[piece];
    if (piece == 0) {
      term.setRow(0, ramps[b].values(), bias);
    } else {
      term.clear(0, 1);
    }
    KERNELS
        .rows()
        .runningSums(
            basis.ramps(),
            factors,
            shared,
            ramps[b].values(),
            blocks[b].weights,
            term,
            starts[piece],
            starts[piece + 1]);
  }

  private void addBiases() {
    for (Block block : blocks) {
      for (int piece = 1; piece < pieces(); piece++) {
        KERNELS.rows().combine(1, block.biases[piece], 1, block.biases[0], 0, 1);
      }
    }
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
    Parameter.multiply(layer, (float) factor);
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
