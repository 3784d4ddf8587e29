package org.polytron.internal.predict;

import org.jspecify.annotations.Nullable;
import org.polytron.internal.predict.Rule.LogisticRange;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;

/** AAMSE: a class's score is the mean squared error with which its neurons reconstruct the row. */
final class LeastError implements Decider {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  private final NeuronLayout layout;
  private final @Nullable LogisticRange logistic;
  private final float[] target;
  private final Matrix errors;
  private final float[] sums = new float[Matrix.BLOCK];

  LeastError(NeuronLayout layout, @Nullable LogisticRange logistic) {
    this.layout = layout;
    this.logistic = logistic;
    this.target = new float[layout.count(0) + 1];
    this.errors = Matrix.zeros(1, layout.count(0));
  }

  @Override
  public int classScores(Inputs x, Matrix z, int row, float[] out) {
    int features = errors.columns();
    x.copyRow(row, target, 0);
    if (logistic != null) {
      logistic.toTargets(target, 0, features);
    }
    for (int k = 0; k < layout.classes(); k++) {
      int at = z.offset(row) + layout.first(k);
      if (logistic == null) {
        KERNELS.residual(target, 0, z.array(), at, 1, errors, 0, sums);
      } else {
        KERNELS.logistic(z.array(), at, errors, 0);
        KERNELS.residual(target, 0, errors.array(), errors.offset(0), 1, errors, 0, sums);
      }
      out[k] = (float) (RowKernels.drain(sums) / features);
    }
    return Decider.lowest(out, layout.classes());
  }
}
