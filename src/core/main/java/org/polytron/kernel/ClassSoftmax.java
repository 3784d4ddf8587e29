package org.polytron.kernel;

import org.jspecify.annotations.Nullable;
import org.polytron.internal.math.Elementary;

/**
 * The masked class-softmax. For a row of scores z and its class, y is the softmax over all neurons,
 * t is the softmax over that class's neurons and 0 elsewhere, and the loss L is minus the log of
 * the class's share of y. The gradient of L with respect to z is y - t. Every class has a neuron,
 * so the mask is never empty.
 *
 * <p>Where the layout has a {@link NeuronLayout#contrast() contrast}, probabilities, L and its
 * gradient are those of the sharpened shares.
 *
 * <p>An instance is scratch space for one thread. A row with a score of NaN or +infinity gets a
 * loss that is not finite.
 */
public final class ClassSoftmax {
  /** Below this, the sum of a class's own exponentials has lost digits or all its terms. */
  private static final float FAR_BEHIND = 0x1p-20f;

  /** The floats of scratch space that still leave the first-level cache to the scores. */
  private static final int SCRATCH = 2048;

  private static final int MOST_SLOTS = 32;

  private final Backend backend;
  private final NeuronLayout layout;

  /**
   * Rows taken through each stage together. One's latency hides behind the next's work, and their
   * logarithms lie across the lanes.
   */
  private final int group;

  private final @Nullable Contrast contrast;
  private final Slots slots;

  /** A slot's L is its gap plus log1p of its odds. */
  private final float[] gaps;

  private final float[] odds;

  // The class and the factor of a single row.
  private final int[] oneClass = new int[1];
  private final float[] oneFactor = {1};

  ClassSoftmax(Backend backend, NeuronLayout layout) {
    this.backend = backend;
    this.layout = layout;
    this.group = Math.clamp(SCRATCH / Matrix.padded(layout.neurons()), 1, MOST_SLOTS);
    this.contrast = layout.contrast() == 1 ? null : new Contrast(backend, layout, group);
    this.slots = new Slots(layout, group);
    this.gaps = new float[group];
    this.odds = new float[Matrix.padded(group)];
  }

  /**
   * For each row r of a range, overwrites the scores with factors[r] (y - t) and losses[r] with L.
   * For a step of gradient descent, a row's factor is minus the rate over the batch size.
   */
  public void gradient(
      Matrix z, int[] classes, float[] factors, float[] losses, int rowFrom, int rowTo) {
    gradient(z, 1f, classes, factors, 0f, losses, rowFrom, rowTo);
  }

  /**
   * The same for the scores times a positive {@code sharpness}. A row whose loss is below {@code
   * skipBelow} keeps its scores.
   */
  public void gradient(
      Matrix z,
      float sharpness,
      int[] classes,
      float[] factors,
      float skipBelow,
      float[] losses,
      int rowFrom,
      int rowTo) {
    checkColumns(z);
    checkRows(z.rows(), sharpness, classes, factors, losses, rowFrom, rowTo);
    for (int first = rowFrom; first < rowTo; first += group) {
      int count = Math.min(group, rowTo - first);
      findLosses(z, first, count, sharpness, classes, factors, first);
      for (int slot = 0; slot < count; slot++) {
        losses[first + slot] = gaps[slot] + odds[slot];
        if (losses[first + slot] < skipBelow) {
          slots.setOwn(slot, -1);
        } else if (contrast != null) {
          contrast.toGradient(slot, slots.values, classes[first + slot]);
        }
      }
      backend.rescale(slots, count, z, first);
    }
  }

  /** Overwrites losses[r] with L for the scores times a sharpness, for a range of rows. */
  public void losses(
      Matrix z, float sharpness, int[] classes, float[] losses, int rowFrom, int rowTo) {
    gradient(z, sharpness, classes, losses, Float.POSITIVE_INFINITY, losses, rowFrom, rowTo);
  }

  /** L for one row. */
  public float loss(Matrix z, int row, int trueClass) {
    Checks.index("class", trueClass, layout.classes());
    checkColumns(z);
    oneClass[0] = trueClass;
    findLosses(z, row, 1, 1f, oneClass, oneFactor, 0);
    return gaps[0] + odds[0];
  }

  /** The loss of the CCE paper's equation 5, minus the sum of t log y: L plus the entropy of t. */
  public float paperLoss(Matrix z, int row, int trueClass) {
    float loss = loss(z, row, trueClass);
    float top = ownMax(z, row, trueClass);
    double sum = 0;
    double weightedGap = 0;
    for (int j = layout.first(trueClass); j < layout.first(trueClass + 1); j++) {
      double gap = (double) z.get(row, j) - top;
      double exp = StrictMath.exp(gap);
      sum += exp;
      weightedGap += exp * gap;
    }
    return (float) (loss + StrictMath.log(sum) - weightedGap / sum);
  }

  /** The neuron with the highest score, the first on a tie; -1 if that score is not finite. */
  public int winner(Matrix z, int row) {
    checkColumns(z);
    backend.load(z, row, 1, slots);
    float top = slots.maximum(0);
    return Float.isFinite(top) ? backend.indexOf(top, z.data, z.offset(row), z.width) : -1;
  }

  /**
   * The class with the largest sum of y, the first on a tie; -1 if the scores are not finite.
   *
   * @param scratch room for one value a class
   */
  public int mostProbableClass(Matrix z, int row, float[] scratch) {
    int winner = winner(z, row);
    if (winner < 0) {
      return -1;
    }
    int likely = layout.classOf(winner);
    slots.setOwn(0, likely);
    backend.exponentiate(slots, 1, 1f);
    // With a clear majority, no other class needs its own sum.
    return slots.ownSum(0) > 1.01f * slots.otherSum(0) ? likely : classShares(scratch);
  }

  /**
   * Overwrites probabilities[k] with the sum of y over class k's neurons.
   *
   * @return the most probable class, the first on a tie; -1 if the scores are not finite
   */
  public int probabilities(Matrix z, int row, float[] probabilities) {
    checkColumns(z);
    backend.load(z, row, 1, slots);
    backend.exponentiate(slots, 1, 1f);
    return classShares(probabilities);
  }

  void checkRows(
      int rows,
      float sharpness,
      int[] classes,
      float[] factors,
      float[] losses,
      int rowFrom,
      int rowTo) {
    Checks.range("rows", rowFrom, rowTo, Math.min(rows, classes.length));
    Checks.range("rows", rowFrom, rowTo, Math.min(factors.length, losses.length));
    if (!(sharpness > 0)) {
      throw new IllegalArgumentException("sharpness: expected more than 0, found " + sharpness);
    }
    for (int row = rowFrom; row < rowTo; row++) {
      Checks.index("class", classes[row], layout.classes());
    }
  }

  /** Whether a row's sums of exponentials, inside and outside its class, serve as they are. */
  static boolean isNear(float ownSum, float otherSum) {
    return ownSum >= FAR_BEHIND && otherSum >= 0;
  }

  private void checkColumns(Matrix z) {
    Checks.equal("columns of the scores", layout.neurons(), z.columns());
  }

  /**
   * Sets each slot's factors and gap, and takes log1p of its odds.
   *
   * @param at where the first row's class and factor are
   */
  private void findLosses(
      Matrix z, int row, int count, float sharpness, int[] classes, float[] factors, int at) {
    for (int slot = 0; slot < count; slot++) {
      slots.setOwn(slot, classes[at + slot]);
    }
    backend.load(z, row, count, slots);
    backend.exponentiate(slots, count, sharpness);
    if (contrast == null) {
      for (int slot = 0; slot < count; slot++) {
        if (!normalise(slot, factors[at + slot])) {
          normaliseFarBehind(
              slot, z, row + slot, sharpness, classes[at + slot], factors[at + slot]);
        }
      }
    } else {
      for (int slot = 0; slot < count; slot++) {
        // Until the powers are taken, a slot's gap is its deficit.
        int own = classes[at + slot];
        gaps[slot] =
            slots.ownSum(slot) >= FAR_BEHIND ? 0 : retakeOwn(slot, z, row + slot, sharpness, own);
        contrast.add(slot, slots.values, own, gaps[slot]);
      }
      contrast.raise(count);
      for (int slot = 0; slot < count; slot++) {
        gaps[slot] = contrast.gap(slot, classes[at + slot], gaps[slot]);
        odds[slot] = contrast.odds(slot, classes[at + slot]);
        slots.setFactors(slot, factors[at + slot], factors[at + slot]);
      }
    }
    backend.log1p(odds, 0, count);
  }

  /**
   * Inside the class, y - t is -t times the others' share, which does not cancel however far the
   * class leads. Returns whether the row was near enough for that.
   */
  private boolean normalise(int slot, float factor) {
    float ownSum = slots.ownSum(slot);
    float otherSum = slots.otherSum(slot);
    float share = 1f / (ownSum + otherSum);
    float against = otherSum / ownSum;
    gaps[slot] = 0;
    odds[slot] = against;
    slots.setFactors(slot, -against * share * factor, share * factor);
    return isNear(ownSum, otherSum);
  }

  /**
   * Takes the class's exponentials again from its own maximum, and returns how much lower that is.
   */
  private float retakeOwn(int slot, Matrix z, int row, float sharpness, int own) {
    float top = ownMax(z, row, own);
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      slots.values.set(slot, j, Elementary.exp((z.get(row, j) - top) * sharpness));
    }
    return (slots.maximum(slot) - top) * sharpness;
  }

  private void normaliseFarBehind(
      int slot, Matrix z, int row, float sharpness, int own, float factor) {
    float deficit = retakeOwn(slot, z, row, sharpness, own);
    float ownSum = 0;
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      ownSum += slots.values.get(slot, j);
    }
    float otherSum = slots.otherSum(slot);
    float total = otherSum + ownSum * Elementary.exp(-deficit);
    slots.setFactors(slot, -(otherSum / total) / ownSum * factor, 1f / total * factor);
    gaps[slot] = deficit + (float) StrictMath.log(total / ownSum);
    odds[slot] = 0;
  }

  private float ownMax(Matrix z, int row, int own) {
    float top = Float.NEGATIVE_INFINITY;
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      top = Math.max(top, z.get(row, j));
    }
    return top;
  }

  private int classShares(float[] shares) {
    Checks.range("classes", 0, layout.classes(), shares.length);
    if (contrast == null) {
      layout.sumByClass(slots.data, slots.values.start, shares);
    } else {
      contrast.add(0, slots.values, 0, 0);
      contrast.raise(1);
      contrast.copyPowers(0, shares);
    }
    int best = 0;
    float total = 0;
    for (int k = 0; k < layout.classes(); k++) {
      best = shares[k] > shares[best] ? k : best;
      total += shares[k];
    }
    for (int k = 0; k < layout.classes(); k++) {
      shares[k] /= total;
    }
    return total > 0 ? best : -1;
  }
}
