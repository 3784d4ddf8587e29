package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Origins;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * Applies a {@link Scaling} in place to rows of floats, and appends the bias input. The caller
 * first takes the scaling's {@link #origins} from their columns, so a row's inputs depend on its
 * values and the scaling alone. It is immutable, so threads share one.
 */
final class Scaler {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  final Scaling scaling;
  final Origins origins;
  private final int features;
  private final float[] shifts;
  private final float[] scales;

  /** The columns whose zeros do not stay zeros, ascending. */
  private final int[] shifted;

  Scaler(Scaling scaling) {
    this.scaling = scaling;
    this.origins = Origins.ofScaling(scaling.centres, scaling.scales);
    this.features = scaling.features();
    this.scales = Arrays.copyOf(scaling.scales, Matrix.padded(features));
    this.shifts = new float[scales.length];
    for (int j = 0; j < features; j++) {
      shifts[j] = (float) (scaling.centres[j] - origins.of(j));
    }
    this.shifted = IntStream.range(0, features).filter(j -> shifts[j] != 0).toArray();
  }

  /**
   * The entries that the origins and {@link #finish(SparseRows, int, boolean)} may add to a row.
   */
  int extraEntries() {
    return origins.size() + shifted.length + 1;
  }

  void finish(Matrix x, int row, boolean mayBeMissing) {
    float[] values = x.array();
    int at = x.offset(row);
    for (int j = 0; mayBeMissing && j < features; j++) {
      values[at + j] = filled(j, values[at + j]);
    }
    KERNELS.affine(x, row, shifts, scales);
    for (int j = 0; j < scaling.gains.length; j++) {
      values[at + j] = compressed(j, values[at + j]);
    }
    if (scaling.unitRows()) {
      normalise(values, at, at + features);
    }
    values[at + features] = 1;
  }

  /** Finishes the row that has been begun in x and ends before {@code rawEnd}. */
  void finish(SparseRows x, int rawEnd, boolean mayBeMissing) {
    int[] indices = x.indices();
    float[] values = x.values();
    int start = x.start(x.rows());
    for (int p = start; mayBeMissing && p < rawEnd; p++) {
      values[p] = filled(indices[p], values[p]);
    }
    int absent = shifted.length;
    for (int p = start; shifted.length > 0 && p != rawEnd; p++) {
      float shift = shifts[indices[p]];
      values[p] -= shift;
      absent -= -(Float.floatToRawIntBits(shift) & Integer.MAX_VALUE) >>> 31;
    }
    for (int p = start; p < rawEnd; p++) {
      values[p] *= scales[indices[p]];
    }
    int end = rawEnd + absent;
    if (absent > 0) {
      addShiftedZeros(indices, values, start, rawEnd, end);
    }
    for (int p = start; scaling.gains.length > 0 && p < end; p++) {
      values[p] = compressed(indices[p], values[p]);
    }
    if (scaling.unitRows()) {
      normalise(values, start, end);
    }
    indices[end] = features;
    values[end] = 1;
    x.endRow(end + 1);
  }

  /** Merges the shifted columns that a row lacks into it, from its end. */
  private void addShiftedZeros(int[] indices, float[] values, int start, int oldEnd, int end) {
    for (int s = shifted.length - 1, read = oldEnd, write = end; write > read; s--) {
      int column = shifted[s];
      while (read > start && indices[read - 1] > column) {
        indices[--write] = indices[--read];
        values[write] = values[read];
      }
      if (read == start || indices[read - 1] != column) {
        indices[--write] = column;
        values[write] = -shifts[column] * scales[column];
      }
    }
  }

  private float filled(int feature, float value) {
    if (!Float.isNaN(value)) {
      return value;
    }
    if (scaling.fills.length == 0) {
      throw new InvalidDataException(
          "feature "
              + (feature + 1)
              + " is missing (NaN), and the model was not trained to fill it in");
    }
    return (float) (scaling.fills[feature] - origins.of(feature));
  }

  private float compressed(int feature, float value) {
    float gain = scaling.gains[feature];
    return gain == 0 ? value : Math.copySign(RowKernels.log1p(Math.abs(value)), value) * gain;
  }

  private static void normalise(float[] values, int from, int to) {
    double squares = Matrix.sumOfSquares(values, from, to);
    float factor = squares > 1e-70 ? (float) (1 / Math.sqrt(squares)) : 1;
    for (int p = from; p < to; p++) {
      values[p] *= factor;
    }
  }
}
