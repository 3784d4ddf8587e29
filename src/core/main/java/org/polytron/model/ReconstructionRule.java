package org.polytron.model;

import org.jspecify.annotations.Nullable;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.ModelParts.LogisticRange;

/** AAMSE: a class's score is the mean squared error with which its neurons reconstruct the row. */
final class ReconstructionRule implements DecisionRule {
  private final NeuronLayout layout;
  private final @Nullable LogisticRange logistic;
  private final float[] target;

  ReconstructionRule(NeuronLayout layout, @Nullable LogisticRange logistic) {
    this.layout = layout;
    this.logistic = logistic;
    this.target = new float[layout.count(0) + 1];
  }

  @Override
  public int classScores(Inputs x, Matrix z, int row, float[] out) {
    x.copyRow(row, target, 0);
    int features = layout.count(0);
    for (int k = 0; k < layout.classes(); k++) {
      double squares = 0;
      for (int j = 0, at = z.offset(row) + layout.first(k); j < features; j++) {
        double error = error(target[j], z.array()[at + j]);
        squares += error * error;
      }
      out[k] = (float) (squares / features);
    }
    return DecisionRule.lowest(out, layout.classes());
  }

  private double error(float input, float score) {
    return logistic == null
        ? input - score
        : (input - logistic.low()) / (logistic.high() - logistic.low())
            - 1 / (1 + StrictMath.exp(-score));
  }
}
