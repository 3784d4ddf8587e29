package org.polytron.internal.cce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.polytron.kernel.Matrix;

class CholeskyTest {
  @Test
  void factorsTheNormalisedCovarianceAndPassesTheBias() {
    // Over its mean diagonal of 10, and with the ridge, this is {{4, 1}, {1, 4}}.
    Cholesky cholesky = new Cholesky(covariance(10), 3);
    float last = (float) Math.sqrt(3.75);
    assertHolds(cholesky.factor(), 2, 0, 0, 0.5f, last, 0, 0, 0, 1);
    assertHolds(cholesky.whitener(), 0.5f, -0.25f / last, 0, 0, 1 / last, 0, 0, 0, 1);
  }

  @Test
  void anEmptyOrOverflowedCovarianceLeavesTheRidge() {
    for (float value : new float[] {0, Float.POSITIVE_INFINITY}) {
      assertHolds(new Cholesky(covariance(value), 4).factor(), 2, 0, 0, 0, 2, 0, 0, 0, 1);
    }
  }

  /** Two features that are one and the same, and the bias input. */
  private static Matrix covariance(float value) {
    Matrix matrix = Matrix.zeros(3, 3);
    IntStream.range(0, 9).forEach(i -> matrix.set(i / 3, i % 3, value));
    return matrix;
  }

  private static void assertHolds(Matrix matrix, float... expected) {
    for (int i = 0; i < expected.length; i++) {
      assertThat(matrix.get(i / 3, i % 3)).as("entry %d", i).isCloseTo(expected[i], within(1e-6f));
    }
  }
}
