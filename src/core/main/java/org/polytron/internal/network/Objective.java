package org.polytron.internal.network;

import org.polytron.internal.encode.Batch;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;

/** The loss at the end of a network. An instance belongs to one thread. */
public interface Objective {
  /**
   * Writes each row's loss, and overwrites its scores with its factor times the loss's gradient. It
   * may leave a row as it is whose loss is below {@code skipBelow}.
   */
  void toGradient(Batch batch, Matrix scores, float[] factors, float skipBelow, float[] losses);

  /** The competitive cross-entropy. */
  static Objective softmax(NeuronLayout layout) {
    ClassSoftmax softmax = Kernels.fastest().softmax(layout);
    return (batch, scores, factors, skipBelow, losses) ->
        softmax.gradient(scores, 1, batch.classes(), factors, skipBelow, losses, 0, batch.size());
  }

  /** DIVA's mean squared error, with which the row's own class reconstructs it. */
  static Objective reconstruction(NeuronLayout layout) {
    int features = layout.count(0);
    float[] target = new float[features + 1];
    float[] sums = new float[Matrix.BLOCK];
    Matrix errors = Matrix.zeros(1, features);
    return (batch, scores, factors, skipBelow, losses) -> {
      for (int row = 0; row < batch.size(); row++) {
        int own = scores.offset(row) + layout.first(batch.classes()[row]);
        batch.inputs().copyRow(row, target, 0);
        Kernels.fastest()
            .rows()
            .residual(
                target, 0, scores.array(), own, -2 * factors[row] / features, errors, 0, sums);
        losses[row] = (float) (RowKernels.drain(sums) / features);
        scores.clear(row, row + 1);
        errors.copyRow(0, scores.array(), own);
      }
    };
  }
}
