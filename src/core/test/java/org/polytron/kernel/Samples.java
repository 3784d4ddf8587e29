package org.polytron.kernel;

import static org.assertj.core.api.Assertions.fail;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded inputs for the kernel tests, and their one comparison with a tolerance. */
final class Samples {
  static final List<Kernels> BOTH = List.of(Kernels.fastest(), Kernels.reference());

  /** The spacing of floats at 1: twice the largest relative error of one rounding. */
  static final double ULP = Math.ulp(1f);

  /** Below, at and above each lane count and each tile's width. */
  private static final int[] WIDTHS = {
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65, 80, 112, 127, 128, 129,
    241
  };

  final SplittableRandom random;

  Samples(long seed) {
    this.random = new SplittableRandom(seed);
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  int width() {
    return oneOf(WIDTHS);
  }

  /** A range within [0, size]: the whole in half of the draws, and now and then empty. */
  int[] range(int size) {
    return random.nextBoolean()
        ? new int[] {0, size}
        : random.ints(2, 0, size + 1).sorted().toArray();
  }

  /** Values in [-size, size), of which about the given share are not zero. */
  Matrix matrix(int rows, int columns, float size, double density) {
    Matrix matrix = Matrix.zeros(rows, columns);
    for (int row = 0; row < rows; row++) {
      for (int j = 0; j < columns; j++) {
        matrix.set(row, j, random.nextDouble() < density ? random.nextFloat(-size, size) : 0);
      }
    }
    return matrix;
  }

  /** Unequal classes with this many neurons in all. */
  NeuronLayout layout(int neurons) {
    int[] counts = new int[random.nextInt(1, Math.min(neurons, 12) + 1)];
    Arrays.fill(counts, 1);
    random.ints(neurons - counts.length, 0, counts.length).forEach(k -> counts[k]++);
    return NeuronLayout.of(counts);
  }

  static Matrix nans(int rows, int columns) {
    Matrix matrix = Matrix.zeros(rows, columns);
    for (int row = 0; row < rows; row++) {
      Arrays.fill(matrix.array(), matrix.offset(row), matrix.offset(row) + columns, Float.NaN);
    }
    return matrix;
  }

  static float[] ones(int count) {
    float[] ones = new float[count];
    Arrays.fill(ones, 1f);
    return ones;
  }

  /** Fails on NaN too. */
  static void assertWithin(
      double bound, double expected, double found, String what, int row, int column) {
    if (!(Math.abs(found - expected) <= bound)) {
      fail("%s[%d,%d]: expected %s within %s, found %s", what, row, column, expected, bound, found);
    }
  }
}
