package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The class-softmax with a contrast, against its definition in doubles. */
class ContrastProperties {
  private static final double STEP = 1e-6;

  @Property(seed = "1", tries = 60)
  void lossProbabilitiesAndGradientFollowTheDefinition(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int contrast = samples.oneOf(2, 16, 128);
    NeuronLayout layout = NeuronLayout.of(samples.oneOf(1, 6, 17), 3, 5).withContrast(contrast);
    float size = samples.oneOf(1, 8, 60) / (float) samples.oneOf(1, 20);
    Matrix z = samples.matrix(1, layout.neurons(), size, 1);
    int own = samples.oneOf(0, 1, 2);
    double[] scores = new double[layout.neurons()];
    Arrays.setAll(scores, j -> z.get(0, j));
    // The contrast multiplies the rounding of the sums and of the gaps between scores.
    double tolerance = contrast * (8 + 2 * size) * Math.ulp(1f);

    float[] probabilities = new float[3];
    Kernels.fastest().softmax(layout).probabilities(z, 0, probabilities);
    for (int k = 0; k < 3; k++) {
      assertThat((double) probabilities[k])
          .isCloseTo(Math.exp(-loss(layout, scores, k)), within(tolerance));
    }

    Matrix reference = z.copy();
    float[] losses = new float[1];
    Kernels.reference()
        .softmax(layout)
        .gradient(reference, new int[] {own}, new float[] {1}, losses, 0, 1);
    Kernels.fastest().softmax(layout).gradient(z, new int[] {own}, new float[] {1}, losses, 0, 1);
    assertThat(z).isEqualTo(reference);
    assertThat((double) losses[0]).isCloseTo(loss(layout, scores, own), within(2 * tolerance));
    for (int j = 0; j < scores.length; j++) {
      double[] moved = scores.clone();
      moved[j] += STEP;
      double above = loss(layout, moved, own);
      moved[j] -= 2 * STEP;
      double slope = (above - loss(layout, moved, own)) / (2 * STEP);
      assertThat((double) z.get(0, j)).isCloseTo(slope, within(contrast * tolerance + 1e-5));
    }
  }

  private static double loss(NeuronLayout layout, double[] scores, int own) {
    double[] logits = new double[layout.classes()];
    Arrays.setAll(
        logits,
        k ->
            layout.contrast()
                * logSumExp(Arrays.copyOfRange(scores, layout.first(k), layout.first(k + 1))));
    return logSumExp(logits) - logits[own];
  }

  private static double logSumExp(double[] values) {
    double max = Arrays.stream(values).max().orElseThrow();
    return max + Math.log(Arrays.stream(values).map(value -> Math.exp(value - max)).sum());
  }
}
