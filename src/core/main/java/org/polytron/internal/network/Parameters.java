package org.polytron.internal.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Rates;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;

/** A matrix that is trained, with its gradient and its optimiser's moments. */
final class Parameters {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  final Matrix values;
  final Matrix gradient;

  /** Each row's gradient is multiplied by this. */
  final float[] factors;

  private final String suffix;
  private final List<Matrix> moments = new ArrayList<>();

  /** Takes the arrays whose names end in the suffix. Moments that they lack are zero. */
  Parameters(NamedArrays arrays, String suffix, int rows, int columns, boolean adam) {
    this.suffix = suffix;
    this.values = arrays.matrix(NamedArrays.WEIGHTS + suffix, rows, columns).copy();
    this.gradient = Matrix.zeros(rows, columns);
    this.factors = new float[rows];
    Arrays.fill(factors, 1);
    for (String moment : adam ? NamedArrays.MOMENTS : List.<String>of()) {
      moments.add(
          arrays.has(moment + suffix)
              ? arrays.matrix(moment + suffix, rows, columns).copy()
              : Matrix.zeros(rows, columns));
    }
  }

  /** Multiplies a range of rows by {@code keep}, and moves them against their gradient. */
  void descend(int from, int to, double step, double keep) {
    if (!moments.isEmpty()) {
      KERNELS.adam(
          Rates.ADAM,
          (float) step,
          (float) keep,
          factors,
          gradient,
          values,
          moments.get(0),
          moments.get(1),
          from,
          to);
      return;
    }
    for (int row = from; row < to; row++) {
      descend(row, (float) step * factors[row], (float) keep);
    }
  }

  private void descend(int row, float step, float keep) {
    float[] w = values.array();
    float[] g = gradient.array();
    for (int at = values.offset(row), end = at + values.columns(); at < end; at++) {
      w[at] = keep * w[at] - step * g[at];
    }
  }

  void save(NamedArrays arrays) {
    arrays.put(NamedArrays.WEIGHTS + suffix, values.copy());
    for (int m = 0; m < moments.size(); m++) {
      arrays.put(NamedArrays.MOMENTS.get(m) + suffix, moments.get(m).copy());
    }
  }
}
