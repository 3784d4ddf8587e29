package org.polytron.io.export;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/** Models of five features with random weights, and rows for them. */
final class RandomModels {
  static final int FEATURES = 5;
  static final Schema PLAIN = new Schema.Plain(FEATURES);

  /** No float is within a quarter of this centre. */
  private static final double OFFSET = 10_000_000.3;

  private RandomModels() {}

  /** A scaling with every step. Column 0 has a large offset. */
  static Scaling everyStep(boolean unitRows) {
    return new Scaling(
        new double[] {OFFSET + 0.25, 1, -2, 0, 0.5},
        new double[] {OFFSET, 0, -1.5, 0, 0},
        new float[] {0.5f, 2, 1, 1e-6f, 0},
        new float[] {0, 1.5f, -1, 1e6f, 0},
        unitRows,
        false);
  }

  static Classifier of(
      Method method, Schema schema, Scaling scaling, Rule.LogisticRange range, int... counts) {
    NeuronLayout layout = NeuronLayout.of(counts);
    Random random = new Random(counts.length);
    Matrix weights = Matrix.zeros(FEATURES + 1, layout.neurons());
    for (int j = 0; j <= FEATURES; j++) {
      for (int neuron = 0; neuron < layout.neurons(); neuron++) {
        weights.set(j, neuron, (float) random.nextGaussian());
      }
    }
    return Model.ofLayer(
            new Rule(method, range),
            IntStream.range(0, counts.length).mapToObj(k -> "é字 " + k).toList(),
            new Encoder(schema, scaling),
            layout,
            weights)
        .recording(Map.of("seed", "1"))
        .classifier();
  }

  /** Rows for {@link #everyStep}, with a tenth of their values missing. */
  static double[][] rows(int count) {
    Random random = new Random(count);
    double[][] rows = new double[count][FEATURES];
    for (double[] row : rows) {
      Arrays.setAll(
          row,
          j ->
              random.nextInt(10) == 0
                  ? Float.NaN
                  : (float) (2 * random.nextGaussian() + (j == 0 ? OFFSET : 0)));
    }
    return rows;
  }
}
