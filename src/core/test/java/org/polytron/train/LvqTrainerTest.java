package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.math.Permutation;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;

class LvqTrainerTest {
  private static final int ROWS = 900;
  private static final int FEATURES = 12;
  private static final int PROTOTYPES = 6;

  /** At this rate the prototypes' factors leave their range several times. */
  @ParameterizedTest
  @CsvSource({"1, LVQ1", "0.24, LVQ1", "1, LVQ3", "0.24, LVQ3"})
  void followsOlvq1AndThenTheFineTuningRule(double density, FineTuning rule) {
    Dataset data = MethodContractTest.blobs(ROWS, FEATURES, density, 1);
    Classifier model =
        LvqTrainer.builder()
            .recipe(Recipe.PAPER)
            .scale(Scale.NONE)
            .neuronsPerClass(2)
            .fineTuning(rule)
            .epochs(1)
            .rate(0.5)
            .build()
            .fit(data);

    double[][] prototypes = start(data);
    double[] rates = {0.3, 0.3, 0.3, 0.3, 0.3, 0.3};
    int first = 40 * PROTOTYPES;
    Permutation order = new Permutation(ROWS, Randomness.SHUFFLE.seed(0, 0));
    for (int step = 0; step < ROWS; step++) {
      double[] x = data.row(order.applyAsLong(step));
      List<Integer> ranked =
          IntStream.range(0, PROTOTYPES)
              .boxed()
              .sorted(Comparator.comparingDouble(p -> distance(x, prototypes[p])))
              .toList();
      int n = ranked.get(0);
      int next = ranked.get(1);
      int k = data.classOf(order.applyAsLong(step));
      double sign = n / 2 == k ? 1 : -1;
      double rate = step < first ? rates[n] : 0.5 * (ROWS - step) / (ROWS - first);
      if (step < first || rule == FineTuning.LVQ1) {
        move(prototypes[n], x, sign * rate);
      } else if (n / 2 == k && next / 2 == k) {
        move(prototypes[n], x, 0.1 * rate);
        move(prototypes[next], x, 0.1 * rate);
      } else if ((n / 2 == k || next / 2 == k)
          && distance(x, prototypes[n]) / distance(x, prototypes[next]) > 0.7 / 1.3) {
        move(prototypes[n], x, sign * rate);
        move(prototypes[next], x, -sign * rate);
      }
      rates[n] = Math.min(0.3, rates[n] / (1 + sign * rates[n]));
    }

    Matrix weights = Parts.weights(model);
    for (int n = 0; n < PROTOTYPES; n++) {
      for (int f = 0; f < FEATURES; f++) {
        assertThat(weights.get(f, n) / 2.0).isCloseTo(prototypes[n][f], within(1e-4));
      }
    }
    double[] x = data.row(0);
    assertThat((double) model.classScores(x)[1])
        .isCloseTo(Math.min(distance(x, prototypes[2]), distance(x, prototypes[3])), within(1e-2));
  }

  private static void move(double[] prototype, double[] x, double share) {
    for (int f = 0; f < FEATURES; f++) {
      prototype[f] += share * (x[f] - prototype[f]);
    }
  }

  private static double[][] start(Dataset data) {
    Permutation order = new Permutation(ROWS, Randomness.START.seed(0));
    List<double[]> rows = new ArrayList<>();
    for (long i = 0; rows.size() < PROTOTYPES; i++) {
      if (data.classOf(order.applyAsLong(i)) == rows.size() / 2) {
        rows.add(data.row(order.applyAsLong(i)));
        i = rows.size() % 2 == 0 ? -1 : i;
      }
    }
    return rows.toArray(double[][]::new);
  }

  private static double distance(double[] a, double[] b) {
    double squares = 0;
    for (int f = 0; f < a.length; f++) {
      squares += (a[f] - b[f]) * (a[f] - b[f]);
    }
    return squares;
  }

  /**
   * Most rows are nearest to a wrong prototype, so LVQ-PAK's first phase would push them all away.
   */
  @Test
  void byDefaultLearnsClassesThatMostlyOverlap() {
    Random random = new Random(1);
    float[][] rows = new float[3000][10];
    int[] labels = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      labels[i] = i % 10;
      for (int f = 0; f < 10; f++) {
        rows[i][f] = (float) random.nextGaussian() + (f == labels[i] ? 1 : 0);
      }
    }
    Dataset data = Dataset.of(rows, labels);
    Classifier model =
        LvqTrainer.builder().neuronsPerClass(1).build().fit(data.select(2000, i -> i));
    // Chance is 10%, and no classifier can expect more than 34%.
    assertThat(model.evaluate(data.select(1000, i -> 2000 + i)).accuracy()).isGreaterThan(0.25);
  }

  @Test
  void givesNoClassMorePrototypesThanRows() {
    Dataset data = MethodContractTest.blobs(10, FEATURES, 1, 1);
    assertThat(Parts.layout(LvqTrainer.builder().neuronsPerClass(6).build().fit(data)).counts())
        .containsExactly(4, 3, 3);
  }
}
