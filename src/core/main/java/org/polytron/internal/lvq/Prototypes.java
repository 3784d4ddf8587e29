package org.polytron.internal.lvq;

import java.util.Arrays;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.SparseRows;

/**
 * LVQ's prototypes, each a column v times a factor: m = factor v. Moving m towards a row changes
 * the factor and only those entries of v where the row is not zero, so a step costs what its row
 * does.
 */
final class Prototypes {
  private static final Kernels KERNELS = Kernels.fastest();

  /** A factor that leaves the range from 1 / this to this is multiplied into its column. */
  private static final double FACTOR_RANGE = 0x1p20;

  /** The squared length of a prototype that has no row to start at: it is nearest to nothing. */
  private static final float UNPLACED = 1e36f;

  private final int features;
  private final Matrix columns;
  private final double[] factors;
  private final double[] squaredLengths;

  // 2 x.m - |m|^2, which is highest for the nearest m, is (x.v - shift) times the scale.
  private final float[] shifts;
  private final float[] scales;
  private final ClassSoftmax ranking;
  private Matrix scores;

  Prototypes(int features, NeuronLayout layout) {
    this.features = features;
    this.columns = Matrix.zeros(features + 1, layout.neurons());
    this.factors = new double[layout.neurons()];
    this.squaredLengths = new double[layout.neurons()];
    this.shifts = new float[Matrix.padded(layout.neurons())];
    this.scales = new float[shifts.length];
    this.ranking = KERNELS.softmax(layout);
    this.scores = Matrix.zeros(1, layout.neurons());
    for (int n = 0; n < factors.length; n++) {
      set(n, 1, UNPLACED);
    }
  }

  /** A copy of the state. */
  NamedArrays arrays() {
    return new NamedArrays()
        .put("columns", columns.copy())
        .put("factors", factors)
        .put("squared-lengths", squaredLengths);
  }

  /** Takes over a state. */
  Prototypes restore(NamedArrays arrays) {
    columns.setAll(arrays.matrix("columns", features + 1, factors.length));
    double[] storedFactors = arrays.vector("factors", factors.length);
    double[] storedLengths = arrays.vector("squared-lengths", factors.length);
    for (int n = 0; n < factors.length; n++) {
      set(n, storedFactors[n], storedLengths[n]);
    }
    return this;
  }

  /** Starts a prototype at a row. */
  void place(int n, Inputs x, int row) {
    set(n, 1, add(n, x, row, 1));
  }

  /** Moves each prototype that has been placed, and has taken no step, to a column of a matrix. */
  void moveTo(Matrix centres) {
    double[] squares = new double[factors.length];
    for (int f = 0; f < features; f++) {
      for (int n = 0; n < factors.length; n++) {
        float value = squaredLengths[n] == UNPLACED ? 0 : centres.get(f, n);
        columns.set(f, n, value);
        squares[n] += (double) value * value;
      }
    }
    for (int n = 0; n < factors.length; n++) {
      set(n, 1, squaredLengths[n] == UNPLACED ? UNPLACED : squares[n]);
    }
  }

  /** The prototype nearest to a row, or -1 if the distances are not finite. */
  int nearest(Inputs x, int row) {
    if (row >= scores.rows()) {
      scores = Matrix.zeros(x.rows(), factors.length);
    }
    KERNELS.scores(x, columns, scores, row, row + 1);
    KERNELS.rows().affine(scores, row, shifts, scales);
    return ranking.winner(scores, row);
  }

  /** The second nearest, for a row that {@link #nearest} has just scored. */
  int nextNearest(int nearest, int row) {
    float score = scores.get(row, nearest);
    scores.set(row, nearest, Float.NEGATIVE_INFINITY);
    int next = ranking.winner(scores, row);
    scores.set(row, nearest, score);
    return next;
  }

  /**
   * That row's squared distance to one prototype over that to another, as LVQ-PAK compares them.
   */
  double distanceRatio(int n, int other, Inputs x, int row) {
    double squaredLength = x.squaredLength(row) - 1;
    return (squaredLength - scores.get(row, n)) / (squaredLength - scores.get(row, other));
  }

  /** m += share (x - m), for a share below 1. */
  void move(int n, Inputs x, int row, double share) {
    double factor = factors[n] * (1 - share);
    double growth = add(n, x, row, (float) (share / factor));
    set(n, factor, (1 - share) * (1 - share) * squaredLengths[n] + factor * factor * growth);
    if (factor < 1 / FACTOR_RANGE || factor > FACTOR_RANGE) {
      double squares = 0;
      for (int f = 0; f < features; f++) {
        float value = flushed(columns.get(f, n) * factor);
        columns.set(f, n, value);
        squares += (double) value * value;
      }
      set(n, 1, squares);
    }
  }

  /** Adds a multiple of a row, less its bias input, to v, and returns how much |v|^2 grew. */
  private double add(int n, Inputs x, int row, float multiple) {
    double growth = 0;
    if (x instanceof SparseRows sparse) {
      for (int p = sparse.start(row), end = sparse.start(row + 1) - 1; p < end; p++) {
        growth += add(columns.offset(sparse.indices()[p]) + n, multiple * sparse.values()[p]);
      }
    } else if (x instanceof Matrix dense) {
      for (int f = 0, at = dense.offset(row); f < features; f++) {
        growth += add(columns.offset(f) + n, multiple * dense.array()[at + f]);
      }
    }
    return growth;
  }

  private double add(int at, float change) {
    float before = columns.array()[at];
    float after = before + change;
    columns.array()[at] = after;
    return (double) after * after - (double) before * before;
  }

  private void set(int n, double factor, double squaredLength) {
    factors[n] = factor;
    squaredLengths[n] = squaredLength;
    shifts[n] = (float) (squaredLength / (2 * factor));
    scales[n] = (float) (2 * factor);
  }

  /** Entries that only ever shrink would turn subnormal, which is slow. */
  private static float flushed(double value) {
    return Math.abs(value) < 1e-25 ? 0 : (float) value;
  }

  /** The layer with the weights 2m and the biases -|m|^2. */
  Matrix layer() {
    Matrix layer = Matrix.zeros(features + 1, factors.length);
    double[] squares = new double[factors.length];
    Arrays.setAll(squares, n -> squaredLengths[n] == UNPLACED ? UNPLACED : 0);
    for (int f = 0; f < features; f++) {
      for (int n = 0; n < factors.length; n++) {
        float value = flushed(columns.get(f, n) * factors[n]);
        layer.set(f, n, 2 * value);
        squares[n] += (double) value * value;
      }
    }
    for (int n = 0; n < factors.length; n++) {
      layer.set(features, n, (float) -squares[n]);
    }
    return layer;
  }
}
