package org.polytron.kernel;

import org.polytron.internal.math.Elementary;

/**
 * The class level of the softmax for a layout whose {@link NeuronLayout#contrast() contrast} is not
 * 1: a class's probability is its sum of exponentials to that power, over the total of those
 * powers. Each class is summed in neuron order. An instance is scratch space for one thread, with a
 * slot for each row of a group.
 */
final class Contrast {
  /** A class whose exponentials have all been flushed counts as having this sum. */
  private static final float LEAST_SUM = 0x1p-100f;

  private final Backend backend;
  private final NeuronLayout layout;

  /** With one neuron for each class: the powers are the exponentials of a layer like that. */
  private final Slots byClass;

  private final float[][] sums;
  private final float[] largest;
  private final float[] others;

  /** The logarithm of each class's sum over the largest. */
  private final Matrix gaps;

  /** Each class's sum over the largest, to the power of the contrast. */
  private final Matrix powers;

  Contrast(Backend backend, NeuronLayout layout, int slots) {
    this.backend = backend;
    this.layout = layout;
    this.byClass = new Slots(NeuronLayout.uniform(layout.classes(), 1), slots);
    this.sums = new float[slots][layout.classes()];
    this.largest = new float[slots];
    this.others = new float[slots];
    this.gaps = Matrix.zeros(slots, layout.classes());
    this.powers = byClass.values;
  }

  /**
   * Sums a slot's exponentials. Class {@code own}'s were taken from a maximum lower by {@code
   * deficit}.
   */
  void add(int slot, Matrix exps, int own, float deficit) {
    float[] mine = sums[slot];
    layout.sumByClass(exps.data, exps.offset(slot), mine);
    float ownSum = mine[own];
    mine[own] = deficit == 0 ? ownSum : ownSum * Elementary.exp(-deficit);
    float top = 0;
    for (float sum : mine) {
      top = Math.max(top, sum);
    }
    for (int k = 0, at = gaps.offset(slot); k < mine.length; k++) {
      gaps.data[at + k] = (top - mine[k]) / Math.max(mine[k], LEAST_SUM);
    }
    largest[slot] = top;
    mine[own] = ownSum;
  }

  /** Takes the powers in the first slots, once they have been added. */
  void raise(int slots) {
    int end = gaps.offset(slots - 1) + layout.classes();
    backend.log1p(gaps.data, gaps.start, end - gaps.start);
    for (int at = gaps.start; at < end; at++) {
      gaps.data[at] = -gaps.data[at];
    }
    backend.load(gaps, 0, slots, byClass);
    backend.exponentiate(byClass, slots, layout.contrast());
  }

  /** Writes a slot's class probabilities, less their division by the total. */
  void copyPowers(int slot, float[] out) {
    powers.copyRow(slot, out, 0);
  }

  /** Minus the logarithm of the own class's power. L is this plus log1p of the {@link #odds}. */
  float gap(int slot, int own, float deficit) {
    if (deficit == 0) {
      return layout.contrast() * -gaps.get(slot, own);
    }
    float gap =
        layout.contrast() * (deficit + (float) StrictMath.log(largest[slot] / sums[slot][own]));
    powers.set(slot, own, Elementary.exp(-gap));
    return gap;
  }

  /** The total of the powers, less the largest one's 1. It follows {@link #gap}. */
  float odds(int slot, int own) {
    float total = 0;
    for (int k = 0, at = powers.offset(slot); k < layout.classes(); k++) {
      total += k == own ? 0 : powers.data[at + k];
    }
    others[slot] = total;
    return Math.max(0, total + (powers.get(slot, own) - 1));
  }

  /** Turns a slot's exponentials into the gradient of L. It follows {@link #odds}. */
  void toGradient(int slot, Matrix exps, int own) {
    float perPower = layout.contrast() / (others[slot] + powers.get(slot, own));
    powers.set(slot, own, -others[slot]);
    int at = exps.offset(slot);
    for (int k = 0; k < layout.classes(); k++) {
      float factor = perPower * powers.get(slot, k) / Math.max(sums[slot][k], LEAST_SUM);
      for (int j = at + layout.first(k), end = at + layout.first(k + 1); j < end; j++) {
        exps.data[j] *= factor;
      }
    }
  }
}
