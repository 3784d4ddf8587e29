package org.polytron.jmh;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.polytron.data.Dataset;

/**
 * XGBoost4J at its default settings, trained on the same rows of two classes, and asked by its
 * quickest call.
 */
final class TreePredictor implements Prediction.Predictor {
  /** The default of XGBoost's scikit-learn interface; the Java one has none. */
  private static final int ROUNDS = 100;

  private final Booster booster;
  private final float[][] batches;
  private final int features;

  TreePredictor(Dataset train, float[][][] batches) throws XGBoostError {
    int rows = Math.toIntExact(train.rows());
    float[][] values = new float[rows][];
    float[] labels = new float[rows];
    for (int row = 0; row < rows; row++) {
      values[row] = Prediction.floats(train.row(row));
      labels[row] = (float) train.classOf(row);
    }
    this.features = train.features();
    DMatrix matrix = new DMatrix(joined(values), rows, features, Float.NaN);
    matrix.setLabel(labels);
    Map<String, Object> settings = Map.of("objective", "binary:logistic");
    this.booster = XGBoost.train(matrix, settings, ROUNDS, new HashMap<>(), null, null);
    this.batches = new float[batches.length][];
    Arrays.setAll(this.batches, batch -> joined(batches[batch]));
  }

  private static float[] joined(float[][] rows) {
    float[] all = new float[rows.length * rows[0].length];
    for (int row = 0; row < rows.length; row++) {
      System.arraycopy(rows[row], 0, all, row * rows[0].length, rows[0].length);
    }
    return all;
  }

  @Override
  public Object predict(int batch) throws XGBoostError {
    return booster.inplace_predict(
        batches[batch], batches[batch].length / features, features, Float.NaN);
  }
}
