package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.FloatRange;
import net.jqwik.api.constraints.IntRange;

class ResidualProperties {
  @Property(tries = 200, seed = "1")
  void bothKernelsGiveTheSameBitsAndTheTrueSum(
      @ForAll @IntRange(min = 1, max = 70) int count,
      @ForAll @IntRange(max = 20) int at,
      @ForAll long seed) {
    Random random = new Random(seed);
    float[] target = new float[count + 3];
    float[] z = new float[at + count];
    double squares = 0;
    float[] expected = new float[count];
    for (int j = 0; j < count; j++) {
      target[3 + j] = (float) random.nextGaussian();
      z[at + j] = (float) random.nextGaussian();
      squares += Math.pow((double) target[3 + j] - z[at + j], 2);
      expected[j] = 0.25f * (target[3 + j] - z[at + j]);
    }
    Matrix fast = Matrix.zeros(1, count);
    Matrix plain = Matrix.zeros(1, count);
    float[] fastSums = new float[Matrix.BLOCK];
    float[] plainSums = new float[Matrix.BLOCK];

    Kernels.fastest().rows().residual(target, 3, z, at, 0.25f, fast, 0, fastSums);
    Kernels.reference().rows().residual(target, 3, z, at, 0.25f, plain, 0, plainSums);

    assertThat(fast.array()).containsExactly(plain.array());
    assertThat(fast.row(0)).containsExactly(expected);
    assertThat(fastSums).containsExactly(plainSums);
    // Each partial sum has at most five terms, each rounded three times.
    assertThat(RowKernels.drain(fastSums)).isCloseTo(squares, within(8 * Math.ulp(1f) * squares));
    assertThat(fastSums).containsOnly(0f);
  }

  @Property(tries = 200, seed = "1")
  void logisticFollowsItsFormula(@ForAll @FloatRange(min = -200, max = 200) float score) {
    Matrix out = Matrix.zeros(1, 1);
    Kernels.fastest().rows().logistic(new float[] {score}, 0, out, 0);
    assertThat((double) out.get(0, 0)).isCloseTo(1 / (1 + Math.exp(-score)), within(3e-7));
  }
}
