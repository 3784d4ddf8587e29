package org.polytron.kernel;

import java.util.Arrays;
import org.polytron.internal.math.Elementary;

/**
 * A step of gradient descent on a narrow dense layer, with the rows across the vector lanes. Each
 * tile of rows goes through scores, class-softmax and update while it is in the first-level cache,
 * and no row needs a sum across lanes.
 *
 * <p>It gives the same bits as {@link Kernels#scores}, {@link ClassSoftmax#gradient} and {@link
 * Kernels#update} one after the other, so a caller may choose by speed alone. It holds its own copy
 * of the weights, and belongs to one thread.
 */
public final class LaneLayer {
  /** The rows of a tile, and the inputs of one panel of the weights. */
  static final int ROWS = 32;

  /**
   * With more of either, the products take most of the time, and are faster with the neurons across
   * the lanes.
   */
  private static final int MOST_INPUTS = 3 * ROWS;

  private static final int MOST_NEURONS = 240;

  /** The height of the register tile. */
  private static final int TILE_NEURONS = 12;

  private static final float[] ZEROS = new float[TILE_NEURONS * ROWS];

  private final int inputs;
  private final int lines;

  private final int neurons;

  private final float[] owners;
  private final ClassSoftmax softmax;

  /**
   * Input f of neuron n is in line n of panel f / ROWS. A step reads one copy and writes the other.
   */
  private Matrix weights;

  private Matrix updated;

  // A tile: a line for each input, neuron and partial sum, and then a value for each row.
  private final Matrix columns;
  private final Matrix scores;
  private final float[] sums = new float[8 * ROWS];
  private final float[] rowClasses = new float[ROWS];
  private final float[] rowFactors = new float[ROWS];
  private final float[] odds = new float[ROWS];

  // A row that is far behind takes the usual way, through these.
  private final Matrix single;
  private final int[] singleClass = new int[1];
  private final float[] singleFactor = new float[1];
  private final float[] singleLoss = new float[1];

  /** For a layer that this {@link #suits}. */
  public LaneLayer(NeuronLayout layout, int inputs) {
    if (!suits(layout, inputs, ROWS)) {
      throw new IllegalArgumentException(
          "layer: expected vector kernels, no contrast, and at most "
              + MOST_INPUTS
              + " inputs and "
              + MOST_NEURONS
              + " neurons");
    }
    this.inputs = inputs;
    this.lines = Math.ceilDiv(layout.neurons(), TILE_NEURONS) * TILE_NEURONS;
    this.neurons = layout.neurons();
    this.owners = Arrays.copyOf(layout.owners, (neurons + 3) & -4);
    // No class owns the padding. The factor inside a class can be infinite, and would leave a NaN
    // there for good.
    Arrays.fill(owners, neurons, owners.length, -2);
    this.softmax = Kernels.fastest().softmax(layout);
    this.weights = Matrix.zeros(Math.ceilDiv(inputs, ROWS) * lines, ROWS);
    this.updated = weights.copy();
    this.columns = Matrix.zeros((inputs + 3) & -4, ROWS);
    this.scores = Matrix.zeros(lines, ROWS);
    this.single = Matrix.zeros(1, layout.neurons());
  }

  /** Whether steps of so many rows can be taken this way here, and would be faster. */
  public static boolean suits(NeuronLayout layout, int inputs, int batch) {
    return !(Backend.Chosen.ACTIVE instanceof ScalarBackend)
        && layout.contrast() == 1
        && inputs <= MOST_INPUTS
        && layout.neurons() <= MOST_NEURONS
        && batch >= ROWS / 2;
  }

  /** Takes a copy of weights that are inputs x neurons. */
  public void load(Matrix w) {
    checkShape(w);
    for (int f = 0; f < inputs; f++) {
      for (int n = 0, at = placeOf(f); n < neurons; n++, at += ROWS) {
        weights.data[at] = w.get(f, n);
      }
    }
  }

  /** Overwrites such weights with the present ones. */
  public void store(Matrix w) {
    checkShape(w);
    for (int f = 0; f < inputs; f++) {
      for (int n = 0, at = placeOf(f); n < neurons; n++, at += ROWS) {
        w.set(f, n, weights.data[at]);
      }
    }
  }

  private void checkShape(Matrix w) {
    Checks.equal("rows of the weights", inputs, w.rows());
    Checks.equal("columns of the weights", neurons, w.columns());
  }

  /** Where the first neuron's weight for an input lies. */
  private int placeOf(int input) {
    return weights.start + input / ROWS * lines * ROWS + input % ROWS;
  }

  /**
   * For a range of rows, overwrites losses[r] with L for the scores times a positive sharpness, and
   * then adds x[r] times factors[r] (y - t) to the weights.
   */
  public void step(
      Matrix x,
      float sharpness,
      int[] classes,
      float[] factors,
      float[] losses,
      int rowFrom,
      int rowTo) {
    Checks.equal("columns of x", inputs, x.columns());
    softmax.checkRows(x.rows(), sharpness, classes, factors, losses, rowFrom, rowTo);
    for (int first = rowFrom; first < rowTo; first += ROWS) {
      int count = Math.min(ROWS, rowTo - first);
      fetch(x, classes, factors, first, count);
      for (int lane = 0; lane < count; lane += VectorBackend.LANES) {
        score(lane);
        findDeltas(sharpness, lane);
      }
      SoftmaxLoops.log1p(odds, 0, count);
      System.arraycopy(odds, 0, losses, first, count);
      for (int r = 0; r < count; r++) {
        if (!ClassSoftmax.isNear(sums[r], sums[ROWS + r])) {
          losses[first + r] = retake(r, sharpness);
        }
      }
      update(x, first, count, first == rowFrom ? weights : updated);
    }
    if (rowFrom < rowTo) {
      Matrix old = weights;
      weights = updated;
      updated = old;
    }
  }

  private void fetch(Matrix x, int[] classes, float[] factors, int first, int count) {
    float[] from = x.data;
    float[] to = columns.data;
    for (int r = 0, at = x.offset(first); r != count; r++, at += x.stride) {
      rowClasses[r] = (float) classes[first + r];
      // Four at a time, which the padding of x and the spare lines allow.
      for (int p = at, q = columns.start + r, end = at + columns.rows();
          p != end;
          p += 4, q += 4 * ROWS) {
        to[q] = from[p];
        to[q + ROWS] = from[p + 1];
        to[q + 2 * ROWS] = from[p + 2];
        to[q + 3 * ROWS] = from[p + 3];
      }
    }
    System.arraycopy(factors, first, rowFactors, 0, count);
  }

  private void score(int lane) {
    for (int f = 0; f < inputs; f += ROWS) {
      LaneLoops.multiply(
          weights.data,
          placeOf(f),
          columns.data,
          columns.offset(f) + lane,
          ROWS,
          Math.min(ROWS, inputs - f),
          f == 0 ? ZEROS : scores.data,
          f == 0 ? 0 : -1,
          scores.data,
          scores.start + lane,
          lines);
    }
  }

  /** Leaves each row's odds against its class in {@link #odds}. */
  private void findDeltas(float sharpness, int lane) {
    int from = scores.start + lane;
    LaneLoops.exponentiate(scores.data, from, neurons, sharpness);
    LaneLoops.addUp(owners, rowClasses, lane, scores.data, from, sums);
    LaneLoops.rescale(owners, rowClasses, sums, rowFactors, odds, lane, scores.data, from);
  }

  /** Finds the deltas of one row of the tile anew, and returns its L. */
  private float retake(int r, float sharpness) {
    for (int n = 0; n < neurons; n++) {
      float score = 0;
      for (int f = 0; f < inputs; f++) {
        score = Elementary.fma(columns.get(f, r), weights.data[placeOf(f) + n * ROWS], score);
      }
      single.set(0, n, score);
    }
    singleClass[0] = (int) rowClasses[r];
    singleFactor[0] = rowFactors[r];
    softmax.gradient(single, sharpness, singleClass, singleFactor, 0, singleLoss, 0, 1);
    for (int n = 0; n < neurons; n++) {
      scores.set(n, r, single.get(0, n));
    }
    return singleLoss[0];
  }

  private void update(Matrix x, int first, int count, Matrix seed) {
    for (int f = 0; f < inputs; f += VectorBackend.LANES) {
      LaneLoops.multiply(
          scores.data,
          scores.start,
          x.data,
          x.offset(first) + f,
          x.stride,
          count,
          seed.data,
          -1,
          updated.data,
          placeOf(f),
          lines);
    }
  }
}
