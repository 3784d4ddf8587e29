package org.polytron.kernel;

import static org.polytron.kernel.Matrix.BLOCK;

import java.util.Arrays;

/**
 * A group of rows on their way through the class-softmax. Each has a slot: a few figures, and a
 * value for each neuron. All lie in one array, so that a loop over them needs few registers and few
 * bounds checks.
 */
final class Slots {
  // The places in a slot.
  static final int MAXIMUM = 0;

  /** The row's class; -1 to leave the row out of {@link Backend#rescale}. */
  static final int OWN = 1;

  static final int OWN_FACTOR = 2;
  static final int OTHER_FACTOR = 3;

  /** Four sums inside the class, four apart. Each has the one outside the class after it. */
  static final int SUMS = BLOCK;

  static final int VALUES = 2 * BLOCK;

  final NeuronLayout layout;
  final float[] data;
  final int start;
  final int stride;

  /**
   * Where each neuron's class is, as a float so that it compares in the scores' lanes; -2 in the
   * padding.
   */
  final int ownersAt;

  /**
   * Where a row is that takes the padding out of every maximum and sum, if added: 0 or -infinity.
   */
  final int paddingAt;

  /** Row i is the values of slot i. */
  final Matrix values;

  Slots(NeuronLayout layout, int count) {
    Matrix all = Matrix.zeros(count + 2, VALUES + layout.neurons());
    this.layout = layout;
    this.data = all.data;
    this.start = all.start;
    this.stride = all.stride;
    this.values = all.columnView(VALUES, all.columns());
    this.ownersAt = values.offset(count);
    this.paddingAt = values.offset(count + 1);
    System.arraycopy(layout.owners, 0, data, ownersAt, layout.neurons());
    Arrays.fill(data, ownersAt + layout.neurons(), ownersAt + values.width, -2);
    Arrays.fill(
        data, paddingAt + layout.neurons(), paddingAt + values.width, Float.NEGATIVE_INFINITY);
  }

  int at(int slot) {
    return start + slot * stride;
  }

  float maximum(int slot) {
    return data[at(slot) + MAXIMUM];
  }

  float ownSum(int slot) {
    return total(at(slot) + SUMS);
  }

  float otherSum(int slot) {
    return total(at(slot) + SUMS + 1);
  }

  private float total(int at) {
    return (data[at] + data[at + 4]) + (data[at + 8] + data[at + 12]);
  }

  void setOwn(int slot, int own) {
    data[at(slot) + OWN] = (float) own;
  }

  /** What turns the exponentials into the gradient: inside the class, and outside. */
  void setFactors(int slot, float own, float other) {
    data[at(slot) + OWN_FACTOR] = own;
    data[at(slot) + OTHER_FACTOR] = other;
  }
}
