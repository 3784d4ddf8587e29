package org.polytron.kernel;

/**
 * The class level of the softmax for a layout whose {@link NeuronLayout#contrast() contrast} is not
 * 1: a class's probability is its sum of exponentials to that power, over the total of those
 * powers. Each class is summed in neuron order. An instance is scratch space for one thread.
 */
final class Contrast {
  /** A class whose exponentials have all been flushed counts as having this sum. */
  private static final float LEAST_SUM = 0x1p-100f;

  private final NeuronLayout layout;
  private final float[] sums;
  private final float[] powers;

  Contrast(NeuronLayout layout) {
    this.layout = layout;
    this.sums = new float[layout.classes()];
    this.powers = new float[layout.classes()];
  }

  /** (sum / largest) to the power of the contrast. */
  float power(float sum, float largest) {
    return Elementary.exp(-logRatio(sum, largest));
  }

  private float logRatio(float sum, float largest) {
    return layout.contrast() * Elementary.log1p((largest - sum) / Math.max(sum, LEAST_SUM));
  }

  /**
   * Returns L for the exponentials at exps[at], and turns them into its gradient unless it is below
   * {@code skipBelow}. The own class's were taken from a maximum lower by {@code deficit}.
   */
  float toGradient(float[] exps, int at, int own, float deficit, float skipBelow) {
    layout.sumByClass(exps, at, sums);
    float ownSum = sums[own];
    sums[own] = ownSum * Elementary.exp(-deficit);
    float largest = 0;
    for (float sum : sums) {
      largest = Math.max(largest, sum);
    }
    float others = 0;
    for (int k = 0; k < sums.length; k++) {
      powers[k] = k == own ? 0 : power(sums[k], largest);
      others += powers[k];
    }
    float gap =
        deficit == 0
            ? logRatio(ownSum, largest)
            : layout.contrast() * (deficit + (float) StrictMath.log(largest / ownSum));
    float ownPower = Elementary.exp(-gap);
    float loss = gap + Elementary.log1p(Math.max(0, others + (ownPower - 1)));
    if (!(loss < skipBelow)) {
      float perPower = layout.contrast() / (others + ownPower);
      sums[own] = ownSum;
      powers[own] = -others;
      for (int k = 0; k < sums.length; k++) {
        float factor = perPower * powers[k] / Math.max(sums[k], LEAST_SUM);
        for (int j = at + layout.first(k), end = at + layout.first(k + 1); j < end; j++) {
          exps[j] *= factor;
        }
      }
    }
    return loss;
  }
}
