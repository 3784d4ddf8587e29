package org.polytron.internal.predict;

import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/** CCE and CE: a class's score is its probability, the sum of the softmax over its neurons. */
record MostProbable(ClassSoftmax softmax) implements Decider {
  MostProbable(NeuronLayout layout) {
    this(Kernels.fastest().softmax(layout));
  }

  @Override
  public int classScores(Inputs x, Matrix z, int row, float[] out) {
    return softmax.probabilities(z, row, out);
  }

  @Override
  public int bestClass(Inputs x, Matrix z, int row, float[] scratch) {
    return softmax.mostProbableClass(z, row, scratch);
  }
}
