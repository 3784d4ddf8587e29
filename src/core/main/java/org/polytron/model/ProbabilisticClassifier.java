package org.polytron.model;

import java.util.Map;
import org.polytron.internal.net.Predictor;

/** A model whose class scores are probabilities: CCE or CE. */
public sealed interface ProbabilisticClassifier extends Classifier permits Predictor.Probabilistic {
  /** The probability of each class, in the order of {@link #labels()}. */
  default float[] probabilities(float[] row) {
    return classScores(row);
  }

  /** The same for a row of doubles. */
  default float[] probabilities(double[] row) {
    return classScores(row);
  }

  /** The same for a sparse row. */
  default float[] probabilities(int[] indices, float[] values) {
    return classScores(indices, values);
  }

  /** The same for cells by name. */
  default float[] probabilities(Map<String, ?> cells) {
    return classScores(cells);
  }
}
