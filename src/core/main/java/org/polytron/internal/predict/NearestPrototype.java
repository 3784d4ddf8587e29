package org.polytron.internal.predict;

import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/** LVQ: a class's score is the squared distance to its nearest prototype, which is |x|^2 - z. */
final class NearestPrototype implements Decider {
  private final NeuronLayout layout;
  private final ClassSoftmax softmax;

  NearestPrototype(NeuronLayout layout) {
    this.layout = layout;
    this.softmax = Kernels.fastest().softmax(layout);
  }

  @Override
  public int classScores(Inputs x, Matrix z, int row, float[] out) {
    float squaredLength = (float) (x.squaredLength(row) - 1);
    for (int k = 0; k < layout.classes(); k++) {
      float best = Float.NEGATIVE_INFINITY;
      for (int neuron = layout.first(k); neuron < layout.first(k + 1); neuron++) {
        best = Math.max(best, z.get(row, neuron));
      }
      out[k] = Math.max(0, squaredLength - best);
    }
    return bestClass(x, z, row, out);
  }

  @Override
  public int bestClass(Inputs x, Matrix z, int row, float[] scratch) {
    int winner = softmax.winner(z, row);
    return winner < 0 ? -1 : layout.classOf(winner);
  }
}
