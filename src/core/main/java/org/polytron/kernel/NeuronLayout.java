package org.polytron.kernel;

import java.util.Arrays;

/** Which neurons belong to which class. Each class owns one run of them, in class order. */
public final class NeuronLayout {
  /** The most neurons in a layer. */
  public static final int MAX_NEURONS = 1 << 24;

  public static final int MAX_CONTRAST = 1024;

  /** Each neuron's class, as a float so that it compares in the scores' lanes. */
  final float[] owners;

  private final int[] firsts;

  private final float contrast;

  private NeuronLayout(int[] firsts, float contrast) {
    this.contrast = contrast;
    this.firsts = firsts;
    this.owners = new float[neurons()];
    for (int k = 0; k < classes(); k++) {
      Arrays.fill(owners, firsts[k], firsts[k + 1], k);
    }
  }

  /** A layout with the given number of neurons for each class. */
  public static NeuronLayout of(int... counts) {
    if (counts.length == 0) {
      throw new IllegalArgumentException("classes: expected 1 or more, found 0");
    }
    int[] firsts = new int[counts.length + 1];
    for (int k = 0; k < counts.length; k++) {
      if (counts[k] < 1 || counts[k] > MAX_NEURONS - firsts[k]) {
        throw new IllegalArgumentException(
            "neurons: expected 1 or more a class and at most "
                + MAX_NEURONS
                + " in all, found "
                + counts[k]
                + " for class "
                + k);
      }
      firsts[k + 1] = firsts[k] + counts[k];
    }
    return new NeuronLayout(firsts, 1);
  }

  public static NeuronLayout uniform(int classes, int neuronsPerClass) {
    int[] counts = new int[classes];
    Arrays.fill(counts, neuronsPerClass);
    return of(counts);
  }

  /** The same neurons with another {@link #contrast()}. */
  public NeuronLayout withContrast(float power) {
    if (!(power >= 1 && power <= MAX_CONTRAST)) {
      throw new IllegalArgumentException(
          "contrast: expected 1 to " + MAX_CONTRAST + ", found " + power);
    }
    return new NeuronLayout(firsts, power);
  }

  /**
   * The power to which each class's share of the softmax is raised, before the shares are
   * normalised again. It is 1 in plain CCE. A higher one changes no prediction, but lets a model be
   * sure while its neurons still blend, so they can form smooth boundaries.
   */
  public float contrast() {
    return contrast;
  }

  /** Adds up each class's values, in neuron order. */
  void sumByClass(float[] values, int at, float[] sums) {
    for (int k = 0; k < classes(); k++) {
      float sum = 0;
      for (int j = at + firsts[k], end = at + firsts[k + 1]; j < end; j++) {
        sum += values[j];
      }
      sums[k] = sum;
    }
  }

  public int classes() {
    return firsts.length - 1;
  }

  public int neurons() {
    return firsts[firsts.length - 1];
  }

  /** A class's first neuron; for {@code classes()}, the number of neurons. */
  public int first(int classIndex) {
    return firsts[classIndex];
  }

  public int count(int classIndex) {
    return firsts[classIndex + 1] - firsts[classIndex];
  }

  /** The number of neurons of each class. */
  public int[] counts() {
    int[] counts = new int[classes()];
    Arrays.setAll(counts, this::count);
    return counts;
  }

  public int classOf(int neuron) {
    Checks.index("neuron", neuron, neurons());
    return (int) owners[neuron];
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NeuronLayout that
        && Arrays.equals(firsts, that.firsts)
        && contrast == that.contrast;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(firsts);
  }

  @Override
  public String toString() {
    return "NeuronLayout" + Arrays.toString(counts());
  }
}
