package org.polytron.internal.cce;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.math.Maths;
import org.polytron.kernel.LaneLayer;
import org.polytron.kernel.Matrix;

/**
 * The weights and the optimiser's moments during training, cut into slices of neurons. A slice has
 * arrays of its own, so the thread that works on it keeps it in its cache from step to step.
 *
 * <p>Weight decay changes only {@link #scale}, the factor between these weights and the model's, so
 * it costs the same however many features there are.
 */
public final class Layer {
  /** In a state: the weights as they are held, and then Adam's two moments. */
  public static final List<String> PLANES =
      List.of(NamedArrays.WEIGHTS, NamedArrays.MOMENTS.get(0), NamedArrays.MOMENTS.get(1));

  /** In a state: the {@link #scale}. */
  public static final String SCALE = "weight-scale";

  /** Narrower slices would leave the widest register tile unused. */
  private static final int NARROWEST_BLOCKS = 4;

  /** Below this, the scale is moved into the weights, before they outgrow a float's range. */
  private static final double SMALLEST_SCALE = 1e-3;

  /** Neurons [from, to): their weights, then any moments. */
  record Slice(int from, int to, Matrix[] planes) {
    Matrix weights() {
      return planes[0];
    }
  }

  final Slice[] slices;
  final int rows;
  final int neurons;
  double scale;
  private @Nullable LaneLayer borrower;

  /** Moments that the arrays lack are zero. */
  Layer(NamedArrays arrays, int rows, int neurons, int moments, int threads) {
    this.rows = rows;
    this.neurons = neurons;
    this.scale = arrays.number(SCALE);
    int blocks = Matrix.padded(neurons) / Matrix.BLOCK;
    this.slices = new Slice[Maths.clamp(blocks / NARROWEST_BLOCKS, 1, threads)];
    for (int s = 0; s < slices.length; s++) {
      int from = (int) ((long) blocks * s / slices.length) * Matrix.BLOCK;
      int to = Math.min(neurons, (int) (blocks * (s + 1L) / slices.length) * Matrix.BLOCK);
      Matrix[] planes = new Matrix[1 + moments];
      for (int p = 0; p < planes.length; p++) {
        planes[p] =
            p > 0 && !arrays.has(PLANES.get(p))
                ? Matrix.zeros(rows, to - from)
                : arrays.matrix(PLANES.get(p), rows, neurons).columnView(from, to).copy();
      }
      slices[s] = new Slice(from, to, planes);
    }
  }

  /** Each slice's columns of a matrix that has a column for every neuron. */
  Matrix[] viewsOf(Matrix whole) {
    Matrix[] views = new Matrix[slices.length];
    for (int s = 0; s < slices.length; s++) {
      views[s] = whole.columnView(slices[s].from(), slices[s].to());
    }
    return views;
  }

  /** Hands the weights of the only slice to a lane layer, until they are next needed here. */
  LaneLayer lendTo(LaneLayer lanes) {
    if (borrower == null) {
      lanes.load(slices[0].weights());
      borrower = lanes;
    }
    return lanes;
  }

  private void takeBack() {
    if (borrower != null) {
      borrower.store(slices[0].weights());
      borrower = null;
    }
  }

  /** Multiplies the model's weights by a factor in (0, 1]. */
  void decay(double factor) {
    scale *= factor;
    if (scale < SMALLEST_SCALE) {
      takeBack();
      for (Slice slice : slices) {
        multiply(slice.weights(), (float) scale);
      }
      scale = 1;
    }
  }

  /** A copy of the model's weights, times a factor. */
  Matrix modelWeights(double factor) {
    Matrix weights = join(0);
    multiply(weights, (float) (scale * factor));
    return weights;
  }

  /** A copy of the state. */
  NamedArrays arrays() {
    NamedArrays arrays = new NamedArrays().put(SCALE, scale);
    for (int plane = 0; plane < slices[0].planes().length; plane++) {
      arrays.put(PLANES.get(plane), join(plane));
    }
    return arrays;
  }

  private Matrix join(int plane) {
    takeBack();
    Matrix whole = Matrix.zeros(rows, neurons);
    for (Slice slice : slices) {
      whole.columnView(slice.from(), slice.to()).setAll(slice.planes()[plane]);
    }
    return whole;
  }

  private static void multiply(Matrix matrix, float factor) {
    for (int row = 0; factor != 1 && row < matrix.rows(); row++) {
      multiply(matrix, row, factor);
    }
  }

  /** Multiplies one row, and rounds to zero what has decayed to almost nothing. */
  static void multiply(Matrix matrix, int row, float factor) {
    float[] values = matrix.array();
    for (int at = matrix.offset(row), end = at + matrix.columns(); at < end; at++) {
      values[at] = (values[at] * factor + 0x1p-100f) - 0x1p-100f;
    }
  }
}
