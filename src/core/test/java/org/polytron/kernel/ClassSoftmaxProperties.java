package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.kernel.Samples.ULP;
import static org.polytron.kernel.Samples.assertWithin;
import static org.polytron.kernel.Samples.ones;

import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(tries = 80, shrinking = ShrinkingMode.OFF)
class ClassSoftmaxProperties {
  /** The kernel drops exponentials below e^-64 and gradients below 2^-100. */
  private static final double DROPPED = 1e-19;

  /** Scores, and the true class of each row. */
  private record Rows(NeuronLayout layout, Matrix z, int[] classes) {
    public static Rows of(Samples samples, NeuronLayout layout, int rows, float size) {
      return new Rows(
          layout,
          samples.matrix(rows, layout.neurons(), size, 1),
          samples.random.ints(rows, 0, layout.classes()).toArray());
    }

    Oracle oracle(int row) {
      return Oracle.of(z, row, 1, layout, classes[row]);
    }

    /** The gradient, on which both backends agree in every bit, as they do on the losses. */
    Matrix gradient(float[] losses) {
      Matrix expected = z.copy();
      Matrix found = z.copy();
      float[] foundLosses = Samples.nans(1, losses.length).row(0);
      Kernels.reference()
          .softmax(layout)
          .gradient(expected, classes, ones(z.rows()), losses, 0, z.rows());
      Kernels.fastest()
          .softmax(layout)
          .gradient(found, classes, ones(z.rows()), foundLosses, 0, z.rows());
      assertThat(found.array()).isEqualTo(expected.array());
      assertThat(foundLosses).isEqualTo(losses);
      return found;
    }

    void assertMatchOracle(double tolerance, double dropped) {
      float[] losses = new float[z.rows()];
      Matrix gradient = gradient(losses);
      for (int row = 0; row < z.rows(); row++) {
        Oracle oracle = oracle(row);
        assertWithin(
            tolerance * oracle.loss() + dropped, oracle.loss(), losses[row], "loss", row, 0);
        for (int j = 0; j < z.columns(); j++) {
          double expected = oracle.gradient(j);
          assertWithin(
              tolerance * Math.abs(expected) + dropped,
              expected,
              gradient.get(row, j),
              "y - t",
              row,
              j);
        }
      }
    }
  }

  /**
   * Rounding a gap between two scores moves its exponential by half an ulp times that gap, which is
   * at most 64 where it counts. Three exponentials, their sums and two quotients make a gradient.
   */
  private static double tolerance(double largestGap) {
    return (16 + 1.5 * Math.min(largestGap, 64)) * ULP;
  }

  @Property(seed = "1")
  void lossAndGradientMatchTheOracleAtEverySizeOfScore(@ForAll long seed) {
    Samples samples = new Samples(seed);
    float size = samples.oneOf(1, 5, 30, 10_000);
    Rows.of(samples, samples.layout(samples.width()), samples.oneOf(1, 2, 8, 9, 16, 17), size)
        .assertMatchOracle(tolerance(2 * size), DROPPED);
  }

  @Property(seed = "2")
  void relativeErrorStaysSmallWhenTheTrueClassLeadsBy5To40(@ForAll long seed) {
    Samples samples = new Samples(seed);
    float lead = samples.random.nextFloat(5, 40);
    shifted(samples, lead).assertMatchOracle(tolerance(lead + 2), 0);
  }

  @Property(seed = "3")
  void relativeErrorStaysSmallWhenTheTrueClassIsFarBehind(@ForAll long seed) {
    Samples samples = new Samples(seed);
    float deficit = samples.oneOf(5, 13, 14, 15, 20, 63, 65, 90, 110, 20_000);
    shifted(samples, -deficit).assertMatchOracle(tolerance(Math.min(deficit, 16)), 0);
  }

  private static Rows shifted(Samples samples, float lead) {
    Rows rows =
        Rows.of(samples, NeuronLayout.of(samples.oneOf(1, 6, 17), 3, samples.width()), 3, 1);
    for (int row = 0; row < 3; row++) {
      int k = rows.classes[row];
      for (int j = rows.layout.first(k); j < rows.layout.first(k + 1); j++) {
        rows.z.set(row, j, rows.z.get(row, j) + lead);
      }
    }
    return rows;
  }

  @Property(seed = "4", tries = 30)
  void gradientIsTheSlopeOfTheLoss(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Rows rows = Rows.of(samples, samples.layout(samples.oneOf(2, 7, 17, 33)), 1, 3);
    Matrix gradient = rows.gradient(new float[1]);
    ClassSoftmax softmax = Kernels.fastest().softmax(rows.layout);
    for (int j = 0; j < rows.z.columns(); j++) {
      assertWithin(tolerance(6), rows.oracle(0).slope(j, 1e-5), gradient.get(0, j), "slope", 0, j);
      float step = 1f / 64;
      Matrix moved = Matrix.of(rows.z.row(0), rows.z.row(0));
      moved.set(0, j, moved.get(0, j) + step);
      moved.set(1, j, moved.get(1, j) - step);
      float rise =
          softmax.loss(moved, 0, rows.classes[0]) - softmax.loss(moved, 1, rows.classes[0]);
      // A few ulps of a loss below 10, over twice the step, plus step^2 / 6 for the curvature.
      assertWithin(2e-4, rise / (2 * step), gradient.get(0, j), "own slope", 0, j);
    }
  }

  @Property(seed = "5")
  void sharpnessFactorsSkippingAndRangesActOnTheirRowsAlone(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Rows rows = Rows.of(samples, samples.layout(samples.width()), 19, 8);
    float sharpness = samples.random.nextFloat(0.01f, 2);
    float skipBelow = samples.oneOf(0, 1, 3);
    float[] factors = samples.matrix(1, 19, 2, 0.9).row(0);
    int[] range = samples.range(19);
    Matrix[] results = {rows.z.copy(), rows.z.copy()};
    float[] losses = new float[19];
    for (int i = 0; i < 2; i++) {
      Samples.BOTH
          .get(i)
          .softmax(rows.layout)
          .gradient(
              results[i], sharpness, rows.classes, factors, skipBelow, losses, range[0], range[1]);
    }
    assertThat(results[0].array()).isEqualTo(results[1].array());
    for (int row = 0; row < 19; row++) {
      Oracle oracle = Oracle.of(rows.z, row, sharpness, rows.layout, rows.classes[row]);
      boolean inRange = row >= range[0] && row < range[1];
      double loss = inRange ? oracle.loss() : 0;
      assertWithin(tolerance(64) * loss, loss, losses[row], "loss", row, 0);
      boolean written = inRange && losses[row] >= skipBelow;
      for (int j = 0; j < rows.z.columns(); j++) {
        double expected = written ? factors[row] * oracle.gradient(j) : rows.z.get(row, j);
        double bound = written ? tolerance(64) * Math.abs(expected) + DROPPED : 0;
        assertWithin(bound, expected, results[0].get(row, j), "delta", row, j);
      }
    }
  }

  @Property(seed = "6")
  void paperLossIsEquation5(@ForAll long seed) {
    Samples samples = new Samples(seed);
    float size = samples.oneOf(1, 10, 10_000);
    Rows rows = Rows.of(samples, samples.layout(samples.width()), 1, size);
    double expected = rows.oracle(0).paperLoss();
    for (Kernels kernels : Samples.BOTH) {
      float found = kernels.softmax(rows.layout).paperLoss(rows.z, 0, rows.classes[0]);
      // The oracle subtracts logarithms as large as the scores, in double.
      assertWithin(
          tolerance(2 * size) * expected + 4 * Math.ulp(1.0 + size), expected, found, "loss", 0, 0);
    }
  }

  @Property(seed = "7")
  void probabilitiesAreEachClassesShareAndDecideThePrediction(@ForAll long seed) {
    Samples samples = new Samples(seed);
    NeuronLayout layout = samples.layout(samples.width());
    float size = samples.oneOf(1, 10, 10_000);
    Matrix z = samples.matrix(1, layout.neurons(), size, 1);
    float[] expected = new float[layout.classes()];
    int best = Kernels.reference().softmax(layout).probabilities(z, 0, expected);
    for (int k = 0; k < expected.length; k++) {
      double share = Math.exp(-Oracle.of(z, 0, 1, layout, k).loss());
      assertWithin(tolerance(2 * size) * share + DROPPED, share, expected[k], "probability", 0, k);
      assertThat(expected[k]).isLessThanOrEqualTo(expected[best]);
    }
    int top =
        IntStream.range(0, z.columns()).reduce(0, (a, b) -> z.get(0, b) > z.get(0, a) ? b : a);
    for (Kernels kernels : Samples.BOTH) {
      ClassSoftmax softmax = kernels.softmax(layout);
      float[] found = Samples.nans(1, expected.length).row(0);
      assertThat(softmax.probabilities(z, 0, found)).isEqualTo(best);
      assertThat(found).isEqualTo(expected);
      assertThat(softmax.mostProbableClass(z, 0, found)).isEqualTo(best);
      assertThat(softmax.winner(z, 0)).isEqualTo(top);
    }
  }

  @Example
  void theLargestSumWinsOverTheTopNeuronAndTheFirstWinsATie() {
    Matrix z =
        Matrix.of(
            new float[] {-1, -1.5f, -1.5f, -1.5f, -9}, new float[] {-3, -500, -500, -500, -3});
    for (Kernels kernels : Samples.BOTH) {
      ClassSoftmax softmax = kernels.softmax(NeuronLayout.of(1, 3, 1));
      assertThat(softmax.winner(z, 0)).isZero();
      assertThat(softmax.mostProbableClass(z, 0, new float[3])).isOne();
      assertThat(softmax.winner(z, 1)).isZero();
      assertThat(softmax.mostProbableClass(z, 1, new float[3])).isZero();
    }
  }

  @Property(seed = "8")
  void aScoreOfNanOrInfinityIsNeverPassedOver(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Rows rows = Rows.of(samples, samples.layout(samples.width()), 1, 3);
    // NaN with either sign, and +infinity.
    float bad = Float.intBitsToFloat(samples.oneOf(0x7fc00000, 0xffc00000, 0x7f800000));
    rows.z.set(0, samples.random.nextInt(rows.z.columns()), bad);
    float[] scratch = new float[rows.layout.classes()];
    for (Kernels kernels : Samples.BOTH) {
      ClassSoftmax softmax = kernels.softmax(rows.layout);
      assertThat(softmax.loss(rows.z, 0, rows.classes[0])).isNotFinite();
      assertThat(softmax.winner(rows.z, 0)).isEqualTo(-1);
      assertThat(softmax.mostProbableClass(rows.z, 0, scratch)).isEqualTo(-1);
      assertThat(softmax.probabilities(rows.z, 0, scratch)).isEqualTo(-1);
    }
  }
}
