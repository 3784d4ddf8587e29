package org.polytron.model;

import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Predictor;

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

  /** The same for each row, on the calling thread. */
  default float[][] probabilities(float[][] rows) {
    return classScores(rows);
  }

  /** The same for each row, on all cores. */
  default float[][] probabilities(Dataset data) {
    return classScores(data);
  }
}
