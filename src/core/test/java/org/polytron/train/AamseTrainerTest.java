package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.model.Classifier;

class AamseTrainerTest {
  private static final double RATE = 0.001;

  /**
   * 3200 rows are more than a window, 140 features more than a slice, and 1000 rows than a chunk.
   */
  @ParameterizedTest
  @CsvSource({
    "3200, 5, 1, 1, LINEAR, ON",
    "3200, 16, 1, 7, LOGISTIC, OFF",
    "2000, 5, 1, 1000, LINEAR, OFF",
    "900, 70, 1, 1, LINEAR, ON",
    "200, 140, 1, 1, LOGISTIC, OFF",
    "200, 70, 1, 100, LINEAR, ON",
    "200, 140, 1, 16, LINEAR, OFF",
    "200, 140, 0.1, 1, LOGISTIC, ON"
  })
  void followsThePapersUpdateInShuffledOrder(
      int rows,
      int features,
      double density,
      int batch,
      Outputs outputs,
      SelfConnections connections) {
    Dataset data = MethodContractTest.blobs(rows, features, density, 1);
    Classifier model =
        AamseTrainer.builder()
            .recipe(Recipe.PAPER)
            .scale(Scale.NONE)
            .initScale(0)
            .epochs(1)
            .rate(RATE)
            .batch(batch)
            .outputs(outputs)
            .selfConnections(connections)
            .build()
            .fit(data);
    Model parts = Model.of(model);

    double[][][] expected = new double[3][features + 1][features];
    Permutation order = new Permutation(rows, Randomness.SHUFFLE.seed(0, 0));
    for (int from = 0; from < rows; from += batch) {
      double[][][] errors = new double[3][batch][];
      int[] counts = new int[3];
      int size = Math.min(batch, rows - from);
      for (int i = 0; i < size; i++) {
        long row = order.applyAsLong(from + i);
        int k = data.classOf(row);
        errors[k][i] = errors(expected[k], data.row(row), parts.rule().logistic());
        counts[k]++;
      }
      for (int i = 0; i < size; i++) {
        long row = order.applyAsLong(from + i);
        int k = data.classOf(row);
        add(expected[k], data.row(row), errors[k][i], RATE / counts[k], connections);
      }
    }

    for (int k = 0; k < 3; k++) {
      double worst = 0;
      for (int f = 0; f <= features; f++) {
        for (int j = 0; j < features; j++) {
          worst =
              Math.max(
                  worst,
                  Math.abs(Parts.weights(model).get(f, k * features + j) - expected[k][f][j]));
        }
      }
      // A thousand float steps on weights below 1, each rounded by at most 6e-8.
      assertThat(worst).isLessThan(1e-5);
      double error =
          Arrays.stream(errors(expected[k], data.row(0), parts.rule().logistic()))
                  .map(e -> e * e)
                  .sum()
              / features;
      assertThat((double) model.classScores(data.row(0))[k]).isCloseTo(error, within(1e-3 * error));
    }
  }

  private static double[] errors(double[][] w, double[] x, Rule.LogisticRange range) {
    double[] errors = new double[x.length];
    for (int j = 0; j < x.length; j++) {
      double z = w[x.length][j];
      for (int f = 0; f < x.length; f++) {
        z += x[f] * w[f][j];
      }
      errors[j] =
          range == null
              ? x[j] - z
              : (x[j] - range.low()) / (range.high() - range.low()) - 1 / (1 + Math.exp(-z));
    }
    return errors;
  }

  private static void add(
      double[][] w, double[] x, double[] errors, double rate, SelfConnections connections) {
    for (int f = 0; f <= x.length; f++) {
      for (int j = 0; j < x.length; j++) {
        if (f != j || connections == SelfConnections.ON) {
          w[f][j] += rate * (f < x.length ? x[f] : 1) * errors[j];
        }
      }
    }
  }

  @Test
  void aLargeRateDivergesAndTheDefaultNeverDoes() {
    Dataset data = MethodContractTest.blobs(300, 20, 1, 1);
    AamseTrainer.Builder builder = AamseTrainer.builder().scale(Scale.NONE);
    assertThat(builder.build().fit(data).evaluate(data).accuracy()).isGreaterThan(0.97);
    assertThatThrownBy(() -> builder.rate(1).build().fit(data))
        .isInstanceOf(DivergenceException.class);
  }

  @Test
  void refusesALayerThatCannotFit() {
    Dataset wide = Dataset.of(new float[2][100_000], new int[] {0, 1});
    assertThatThrownBy(() -> AamseTrainer.builder().build().fit(wide))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining(
            "AAMSE has a neuron for each feature in each class: 100000 features x 200000 neurons");
  }
}
