package org.polytron.internal.encode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

class BinsTest {
  private static final Bins BINS = new Bins(new int[] {5}, new float[] {-1, 0.5f, 1, 2, Float.NaN});

  @ParameterizedTest
  @CsvSource({
    "0, 0 0 0 0 0",
    "-0.25, 0.25 0 0 0 0",
    "0.25, 0 0.5 0 0 0",
    "1.25, 0 0 0.75 0.25 0",
    "2.9, 0 0 0 1 0",
    "-2, 1 0 0 0 0",
    "NaN, 0 0 0 0 1"
  })
  void aValueIsSharedBetweenTheKnotsAroundIt(double clipped, String expected) {
    SparseRows out = new SparseRows(6);
    BINS.expand(
        Matrix.of(new float[] {(float) (clipped / Math.sqrt(1 - clipped * clipped / 9)), 1}),
        0,
        out);
    double[] inputs = new double[6];
    IntStream.range(0, out.start(1)).forEach(p -> inputs[out.indices()[p]] = out.values()[p]);
    assertThat(out.start(1)).isLessThanOrEqualTo(3);
    assertThat(inputs)
        .containsExactly(
            Arrays.stream((expected + " 1").split(" ")).mapToDouble(Double::parseDouble).toArray(),
            within(1e-6));
  }

  @Test
  void knotsOutOfOrderAreRefused() {
    assertThatThrownBy(() -> new Bins(new int[] {2}, new float[] {1, 0.5f}))
        .isInstanceOf(InvalidDataException.class);
  }
}
