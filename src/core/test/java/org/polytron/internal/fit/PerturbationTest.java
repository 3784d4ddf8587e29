package org.polytron.internal.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.setting.Setting;

/** What noise and dropout do to a batch of rows whose values are all 1. */
class PerturbationTest {
  private static final int ROWS = 400;
  private static final int FEATURES = 25;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noiseHasNoMeanAndTheDeviationThatWasAskedFor(boolean sparse) {
    double[] values = perturbed(Setting.NOISE, 0.3, sparse, 1);
    assertThat(Arrays.stream(values).average().orElseThrow()).isCloseTo(1, within(0.01));
    double variance = Arrays.stream(values).map(v -> (v - 1) * (v - 1)).average().orElseThrow();
    assertThat(Math.sqrt(variance)).isCloseTo(0.3, within(0.01));
    assertThat(perturbed(Setting.NOISE, 0.3, sparse, 2)).isNotEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void dropoutZeroesItsShareAndScalesUpTheRest(boolean sparse) {
    double[] values = perturbed(Setting.DROPOUT, 0.25, sparse, 1);
    assertThat(values).containsOnly(0, 4f / 3);
    assertThat(Arrays.stream(values).filter(v -> v == 0).count() / (double) values.length)
        .isCloseTo(0.25, within(0.015));
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "dropout"})
  void eachReachesTheWeights(String flag) {
    Dataset data = Blobs.of(60, 6, 1).data();
    assertThat(Parts.weights(Blobs.trainer().set(flag, "0.2").build().fit(data)))
        .isNotEqualTo(Parts.weights(Blobs.trainer().build().fit(data)));
  }

  /** All the features of all the rows. It checks that the bias input stays 1. */
  private static double[] perturbed(
      Setting<Double> setting, double value, boolean sparse, long seed) {
    float[][] ones = new float[ROWS][FEATURES];
    Arrays.stream(ones).forEach(row -> Arrays.fill(row, 1));
    Scaling scaling = Scaling.identity(FEATURES, sparse);
    Batch batch = new Batch(scaling, ROWS);
    new EncodedData(Dataset.of(ones, new int[ROWS]), scaling).load(batch, 0, ROWS);
    new Perturbation(
            setting == Setting.NOISE ? value : 0,
            setting == Setting.DROPOUT ? value : 0,
            scaling,
            (float) Math.sqrt(FEATURES))
        .apply(batch, seed);
    double[] values = new double[ROWS * FEATURES];
    float[] row = new float[FEATURES + 1];
    for (int i = 0; i < ROWS; i++) {
      batch.inputs().copyRow(i, row, 0);
      assertThat(row[FEATURES]).isOne();
      for (int j = 0; j < FEATURES; j++) {
        values[i * FEATURES + j] = row[j];
      }
    }
    return values;
  }
}
