package org.polytron.internal.step;

import org.polytron.internal.encode.Batch;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;

/** The loss at the end of a network. An instance belongs to one thread. */
interface Loss {
  /**
   * For a range of the step's rows, writes each one's loss, and overwrites its last scores with its
   * factor times the loss's gradient. It may leave a row as it is whose loss is below {@code
   * skipBelow}.
   *
   * @param sharpness what the scores are multiplied by
   */
  void toGradient(RowGroup rows, float sharpness, float skipBelow, int from, int to);

  /** The competitive cross-entropy. */
  static Loss softmax(NeuronLayout layout) {
    ClassSoftmax softmax = Kernels.fastest().softmax(layout);
    return (rows, sharpness, skipBelow, from, to) ->
        softmax.gradient(
            rows.last,
            sharpness,
            rows.batch.classes(),
            rows.factors,
            skipBelow,
            rows.losses,
            from,
            to);
  }

  /** DIVA's mean squared error, with which the row's own class reconstructs it. */
  static Loss reconstruction(NeuronLayout layout) {
    int features = layout.count(0);
    float[] target = new float[features + 1];
    float[] sums = new float[Matrix.BLOCK];
    Matrix errors = Matrix.zeros(1, features);
    return (rows, sharpness, skipBelow, from, to) -> {
      Batch batch = rows.batch;
      Matrix scores = rows.last;
      for (int row = from; row < to; row++) {
        int own = scores.offset(row) + layout.first(batch.classes()[row]);
        batch.inputs().copyRow(row, target, 0);
        Kernels.fastest()
            .rows()
            .residual(
                target, 0, scores.array(), own, -2 * rows.factors[row] / features, errors, 0, sums);
        rows.losses[row] = (float) (RowKernels.drain(sums) / features);
        scores.clear(row, row + 1);
        errors.copyRow(0, scores.array(), own);
      }
    };
  }
}
