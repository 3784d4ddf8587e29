package org.polytron.model;

/** A model whose class scores are probabilities: CCE or CE. */
public final class ProbabilisticClassifier extends Classifier {
  ProbabilisticClassifier(ModelParts parts) {
    super(parts);
  }

  /** The probability of each class, in the order of {@link #labels()}. */
  public float[] probabilities(float[] row) {
    return classScores(row);
  }

  /** The same for a row of doubles. */
  public float[] probabilities(double[] row) {
    return classScores(row);
  }

  /** The same for a sparse row. */
  public float[] probabilities(int[] indices, float[] values) {
    return classScores(indices, values);
  }
}
