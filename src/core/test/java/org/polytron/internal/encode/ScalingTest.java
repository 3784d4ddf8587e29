package org.polytron.internal.encode;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.rows.ColumnStatistics;

class ScalingTest {
  /** Column 0 has mean -1 and deviation 5; column 1 is constant; column 2 is all zero. */
  private final Dataset data =
      Rows.data(new double[][] {{-8, 5, 0}, {-2, 5, 0}, {0, 5, 0}, {6, 5, 0}});

  @ParameterizedTest
  @CsvSource({"NONE, -8, 6, 5", "MAX, -1, 0.75, 1", "MINMAX, -1, 1, 0", "STANDARD, -1.4, 1.4, 0"})
  void eachScaleGivesItsDefinition(Scale scale, float first, float last, float constant) {
    float[][] rows = Rows.scaled(data, ScalingFitter.fit(scale, new ColumnStatistics(data)));
    assertClose(rows[0], first, constant, 0, 1);
    assertClose(rows[3], last, constant, 0, 1);
  }

  @Test
  void sharedDividesByOneDeviation() {
    // The variances are 1, 49 and 25.
    Dataset three = Rows.data(new double[][] {{1, -7, 15}, {3, 7, 5}});
    assertClose(
        Rows.scaled(three, ScalingFitter.fit(Scale.SHARED, new ColumnStatistics(three)))[0],
        -0.2f,
        -1.4f,
        1,
        1);
  }

  @Test
  void robustCompressesOnlyHeavyTails() {
    double[] heavy = {-1, -1, -1, 0, 0, 1, 1, 1000};
    double[][] rows = new double[8][];
    Arrays.setAll(rows, i -> new double[] {heavy[i], i % 2 == 0 ? 2 : 6, i < 2 ? 1 : 0});
    Dataset table = Rows.data(rows);
    // The quartiles are -1 and 1 around a median of 0, and the flag's mean is a quarter.
    double near = Math.log1p(1.349 / 2);
    double far = Math.log1p(1000 * 1.349 / 2);
    double size = Math.sqrt((5 * near * near + far * far) / 8);
    float[][] scaled =
        Rows.scaled(table, ScalingFitter.fit(Scale.ROBUST, new ColumnStatistics(table)));
    assertClose(scaled[0], (float) (-near / size), -1, 0.75f, 1);
    assertClose(scaled[7], (float) (far / size), 1, -0.25f, 1);
  }

  @Test
  void anOutlierSwampsNeitherAMostlyConstantColumnNorAFill() {
    double[][] rows = new double[40][];
    Arrays.setAll(rows, i -> new double[] {i < 10 ? 3 : 0, i < 6 ? 2 : 7, i == 0 ? NaN : i});
    Arrays.fill(rows[39], 1e30);
    Dataset table = Rows.data(rows);
    assertClose(
        Rows.scaled(table, ScalingFitter.fit(Scale.ROBUST, new ColumnStatistics(table)))[0],
        1,
        -1,
        0,
        1);
  }

  @ParameterizedTest
  @CsvSource({"TFIDF, 1", "WORDS, 0.5"})
  void wordsAreWeightedByRarityAndPurity(Scale scale, double purity) {
    // The median count is 1. The first word keeps to one class; the second has a row in each.
    Dataset counts = Rows.data(new double[][] {{3, 1, 1}, {0, 1, 1}, {1, 0, 1}, {0, 0, 1}});
    double rarity = 1 + Math.log(5.0 / 3);
    double first = Math.log(4) * rarity;
    double second = Math.log(2) * rarity * Math.pow(purity, 0.25);
    // Of the third's six pairs two are alike, and the prior adds one that is.
    double third = Math.log(2) * (scale == Scale.WORDS ? Math.pow(3.0 / 7, 0.25) : 1);
    double length = Math.sqrt(first * first + second * second + third * third);
    assertClose(
        Rows.scaled(counts, ScalingFitter.fit(scale, new ColumnStatistics(counts)))[0],
        (float) (first / length),
        (float) (second / length),
        (float) (third / length),
        1);
  }

  @Test
  void statisticsCountZerosAndLeaveOutMissingValues() {
    ColumnStatistics statistics =
        new ColumnStatistics(Rows.data(new double[][] {{0, NaN}, {NaN, NaN}, {4, NaN}}));
    assertThat(
            new double[] {
              statistics.min(0),
              statistics.max(0),
              statistics.mean(0),
              statistics.deviation(0),
              statistics.nonZeros(0)
            })
        .containsExactly(0, 4, 2, 2, 1);
    assertThat(statistics.fills()).containsExactly(2, 0);
  }

  @Test
  void sparseDataKeepsItsZeros() {
    double[][] rows = new double[20][20];
    IntStream.range(0, 20).forEach(i -> rows[i][i] = i + 1);
    Dataset diagonal = Rows.data(rows);
    for (Scale scale : Scale.values()) {
      Scaling scaling = ScalingFitter.fit(scale, new ColumnStatistics(diagonal));
      assertThat(scaling.sparse()).as("%s", scale).isTrue();
      assertThat(scaling.centres()).as("%s", scale).containsOnly(0);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyWayInAppliesTheFourStepsInOrder(boolean sparse) {
    Scaling scaling =
        new Scaling(
            new double[] {0, 0, 7, 0},
            new double[] {1, 0, 3, 0},
            new float[] {2, 1, 0.5f, 9},
            new float[] {0, 3, 0, 0},
            true,
            sparse);
    float compressed = (float) (-3 * Math.log(5));
    float length = (float) Math.sqrt(8 + compressed * compressed);
    float[] expected = {-2 / length, compressed / length, 2 / length, 0, 1};
    assertClose(Rows.scaled(Rows.data(new double[] {0, -4, NaN, 0}), scaling)[0], expected);
    RowLoader loader = new RowLoader(scaling);
    Batch batch = new Batch(scaling, 1);
    loader.load(batch, new float[] {0, -4, Float.NaN, 0});
    assertClose(Rows.of(batch)[0], expected);
    loader.load(batch, new double[] {0, -4, NaN, 0});
    assertClose(Rows.of(batch)[0], expected);
    loader.load(batch, new int[] {1, 2, 99}, new float[] {-4, Float.NaN, 5});
    assertClose(Rows.of(batch)[0], expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void absentFeaturesAreZeroAndUnknownOnesAreIgnored(boolean sparse) {
    for (double[] row : new double[][] {{1, 2, 3}, {1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3}}) {
      assertClose(Rows.scaled(Rows.data(row), Scaling.identity(2, sparse))[0], 1, 2, 1);
    }
    assertClose(
        Rows.scaled(Rows.data(new double[] {4}), Scaling.identity(3, sparse))[0], 4, 0, 0, 1);
  }

  @Test
  void aMissingValueGetsTheTrainingMeanOrIsRefused() {
    Dataset gaps = Rows.data(new double[][] {{1, 1, 1}, {NaN, 1, 1}, {5, 1, 1}});
    assertClose(
        Rows.scaled(gaps, ScalingFitter.fit(Scale.NONE, new ColumnStatistics(gaps)))[1],
        3,
        1,
        1,
        1);
    assertThatThrownBy(
            () -> Rows.scaled(gaps, ScalingFitter.fit(Scale.NONE, new ColumnStatistics(data))))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("feature 1 is missing");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowIsScaledAlikeByEveryWayIn(boolean sparse) {
    Scaling scaling =
        new Scaling(
            new double[0],
            new double[] {0.3, 1e6 + 0.1, 0},
            new float[] {3, 7, 1},
            new float[0],
            false,
            sparse);
    double[][] rows = {{0.1, 1e6 + 0.0625, 0}, {0, 0, 0.7}, {1e10, 1e6 + 0.11, 5}};
    float[][] stored = Rows.scaled(Rows.data(rows), scaling);
    assertThat(stored[2][1]).isCloseTo(0.07f, within(1e-6f));
    Batch batch = new Batch(scaling, 1);
    RowLoader loader = new RowLoader(scaling);
    for (int i = 0; i < rows.length; i++) {
      loader.load(batch, rows[i]);
      assertThat(Rows.of(batch)[0])
          .isEqualTo(stored[i])
          .isEqualTo(Rows.scaled(Rows.data(rows[i]), scaling)[0]);
    }
    loader.load(batch, new float[] {0.1f, 1e6f + 0.0625f, 0});
    assertThat(Rows.of(batch)[0]).isEqualTo(stored[0]);
    loader.load(batch, new int[] {2}, new float[] {0.7f});
    assertThat(Rows.of(batch)[0]).isEqualTo(stored[1]);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e5, 1e9, -1e12})
  void anOffsetCostsNoPrecision(double offset) {
    double[][] plain = new double[100][];
    double[][] moved = new double[100][];
    Arrays.setAll(plain, i -> new double[] {i * 37 % 100 / 1024.0});
    Arrays.setAll(moved, i -> new double[] {plain[i][0] + offset});
    assertThat(Rows.of(Rows.data(moved))).isDeepEqualTo(moved);
    float[][] expected =
        Rows.scaled(
            Rows.data(plain),
            ScalingFitter.fit(Scale.STANDARD, new ColumnStatistics(Rows.data(plain))));
    Scaling scaling = ScalingFitter.fit(Scale.STANDARD, new ColumnStatistics(Rows.data(moved)));
    float[][] found = Rows.scaled(Rows.data(moved), scaling);
    Batch batch = new Batch(scaling, 1);
    // A double holds the mean to half an ulp of the offset, and the deviation is 0.028.
    float bound = (float) (1e-6 + Math.ulp(offset) / 0.028);
    for (int i = 0; i < 100; i++) {
      new RowLoader(scaling).load(batch, moved[i]);
      assertThat(
              new float[] {
                found[i][0], Rows.of(batch)[0][0], Rows.scaled(Rows.data(moved[i]), scaling)[0][0]
              })
          .containsExactly(
              new float[] {expected[i][0], expected[i][0], expected[i][0]}, within(bound));
    }
  }

  private static void assertClose(float[] found, float... expected) {
    assertThat(found).containsExactly(expected, within(1e-6f));
  }
}
