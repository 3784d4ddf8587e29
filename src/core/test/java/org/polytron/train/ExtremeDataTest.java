package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.polytron.Blobs;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;

/** With no setting given, awkward values still give a finite model that tells clusters apart. */
class ExtremeDataTest {
  private static final Blobs BLOBS = Blobs.of(150, 8, 1);

  private interface Change {
    double apply(int row, int column, double value);
  }

  private static Named<Change> everywhere(String name, DoubleUnaryOperator change) {
    return Named.of(name, (i, j, value) -> change.applyAsDouble(value));
  }

  static Stream<Named<Change>> changes() {
    return Stream.of(
        everywhere("all near 1e-40", value -> value * 1e-40),
        everywhere("all near 1e20", value -> value * 1e20),
        everywhere("all near 1e37", value -> value * 1e37),
        everywhere("an offset of 1e9", value -> value + 1e9),
        Named.of("mixed units", (i, j, value) -> value * Math.pow(10, 8 * j - 36)),
        Named.of("constant columns", (i, j, value) -> j == 0 ? 1e20 : j == 1 ? 0 : value),
        Named.of("one value of 1e20", (i, j, value) -> i == 70 && j == 0 ? 1e20 : value),
        Named.of(
            "missing values", (i, j, value) -> j == 0 || (i + j) % 11 == 0 ? Double.NaN : value));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void awkwardValues(Change change) {
    Dataset data = changed(change, -1);
    assertSensible(CceTrainer.builder().build().fit(data).evaluate(data));
  }

  @Test
  void aClassWithOneRow() {
    Dataset data = changed((i, j, value) -> i == 9 ? 8 : value, 9);
    Classifier model = CceTrainer.builder().build().fit(data);
    assertSensible(model.evaluate(data));
    assertThat(model.predict(data.row(9))).isEqualTo("lone");
  }

  @Test
  void twoRows() {
    Dataset data = Dataset.of(new float[][] {{0}, {1}}, new int[] {0, 1});
    assertThat(CceTrainer.builder().build().fit(data).predict(data)).containsExactly("0", "1");
  }

  @Test
  void featuresThatNeverVaryLeaveTheCommonestClass() {
    int[] labels = new int[40];
    Arrays.fill(labels, 0, 30, 1);
    Classifier model = CceTrainer.builder().build().fit(Dataset.of(new float[40][3], labels));
    assertThat(model.predict(new float[] {1, 2, 3})).isEqualTo("1");
  }

  private static Dataset changed(Change change, int loneRow) {
    DatasetBuilder builder = new DatasetBuilder().allowMissing();
    for (int i = 0; i < BLOBS.rows().length; i++) {
      double[] row = new double[BLOBS.rows()[i].length];
      for (int j = 0; j < row.length; j++) {
        row[j] = change.apply(i, j, BLOBS.rows()[i][j]);
      }
      builder.add(row, i == loneRow ? "lone" : "c" + BLOBS.labels()[i], 1);
    }
    return builder.build();
  }

  /** Guessing scores a third, at a loss of 1.1. */
  private static void assertSensible(Evaluation result) {
    assertThat(result.accuracy()).isGreaterThan(0.85);
    assertThat(result.logLoss().orElseThrow()).isLessThan(0.5);
  }
}
