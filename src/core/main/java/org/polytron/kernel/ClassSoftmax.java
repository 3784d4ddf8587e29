package org.polytron.kernel;

import static org.polytron.kernel.Matrix.BLOCK;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.math.Maths;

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

  private final Backend backend;
  private final NeuronLayout layout;

  private static final int MOST_SLOTS = 32;

  /**
   * Rows taken through each stage together, each in a slot. One's latency hides behind the next's
   * work, and their logarithms lie across the lanes.
   */
  private final int slots;

  private final @Nullable Contrast contrast;
  private final Matrix exps;
  private final int[] owns;
  private final float[] maxima;
  private final float[] sums;

  /** For each slot, what turns its exponentials into y - t: inside its class, and then outside. */
  private final float[] pairs;

  /** A slot's L is its gap plus log1p of its odds. */
  private final float[] gaps;

  private final float[] odds;

  ClassSoftmax(Backend backend, NeuronLayout layout) {
    this.backend = backend;
    this.layout = layout;
    this.slots = Maths.clamp(SCRATCH / layout.owners.length, 1, MOST_SLOTS);
    this.contrast = layout.contrast() == 1 ? null : new Contrast(backend, layout, slots);
    this.exps = Matrix.zeros(slots, layout.neurons());
    this.owns = new int[slots];
    this.maxima = new float[slots];
    this.sums = new float[slots * 2 * BLOCK];
    this.pairs = new float[2 * slots];
    this.gaps = new float[slots];
    this.odds = new float[Matrix.padded(slots)];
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
    for (int first = rowFrom; first < rowTo; first += slots) {
      int count = Math.min(slots, rowTo - first);
      System.arraycopy(classes, first, owns, 0, count);
      findLosses(z, first, count, sharpness);
      for (int slot = 0, row = first; slot < count; slot++, row++) {
        losses[row] = gaps[slot] + odds[slot];
        pairs[2 * slot] *= factors[row];
        pairs[2 * slot + 1] *= factors[row];
        owns[slot] = losses[row] < skipBelow ? -1 : owns[slot];
      }
      for (int slot = 0; contrast != null && slot < count; slot++) {
        if (owns[slot] >= 0) {
          contrast.toGradient(slot, exps, owns[slot]);
        }
      }
      backend.rescale(layout, owns, pairs, exps, count, z, first);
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
    owns[0] = trueClass;
    findLosses(z, row, 1, 1f);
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
    backend.maxima(layout, z, row, 1, maxima);
    return Float.isFinite(maxima[0])
        ? backend.indexOf(maxima[0], z.data, z.offset(row), z.width)
        : -1;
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
    owns[0] = likely;
    backend.exponentiate(layout, maxima, 1f, z, row, 1, exps);
    backend.partialSums(layout, owns, exps, 1, sums);
    // With a clear majority, no other class needs its own sum.
    return sum(0) > 1.01f * sum(BLOCK) ? likely : classShares(scratch);
  }

  /**
   * Overwrites probabilities[k] with the sum of y over class k's neurons.
   *
   * @return the most probable class, the first on a tie; -1 if the scores are not finite
   */
  public int probabilities(Matrix z, int row, float[] probabilities) {
    checkColumns(z);
    backend.maxima(layout, z, row, 1, maxima);
    backend.exponentiate(layout, maxima, 1f, z, row, 1, exps);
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
   * For rows whose classes are in {@link #owns}: finds the pairs and the gaps, and takes log1p of
   * the odds.
   */
  private void findLosses(Matrix z, int row, int count, float sharpness) {
    backend.maxima(layout, z, row, count, maxima);
    backend.exponentiate(layout, maxima, sharpness, z, row, count, exps);
    backend.partialSums(layout, owns, exps, count, sums);
    if (contrast == null) {
      for (int slot = 0; slot < count; slot++) {
        normalise(slot, z, row + slot, sharpness);
      }
    } else {
      normalise(contrast, z, row, count, sharpness);
    }
    if (count == 1) {
      // A vector would wait for the store of its one lane.
      odds[0] = Elementary.log1p(odds[0]);
    } else {
      Arrays.fill(odds, count, odds.length, 0f);
      backend.log1p(odds, 0, count);
    }
  }

  /**
   * Inside the class, y - t is -t times the others' share, which does not cancel however far the
   * class leads.
   */
  private void normalise(int slot, Matrix z, int row, float sharpness) {
    float ownSum = sum(slot * 2 * BLOCK);
    float otherSum = sum(slot * 2 * BLOCK + BLOCK);
    if (isNear(ownSum, otherSum)) {
      float share = 1f / (ownSum + otherSum);
      gaps[slot] = 0;
      odds[slot] = otherSum / ownSum;
      pairs[2 * slot] = -odds[slot] * share;
      pairs[2 * slot + 1] = share;
    } else {
      normaliseFarBehind(slot, z, row, sharpness, otherSum);
    }
  }

  /** Until the powers are taken, a slot's gap is its deficit. */
  private void normalise(Contrast classes, Matrix z, int row, int count, float sharpness) {
    for (int slot = 0; slot < count; slot++) {
      gaps[slot] =
          sum(slot * 2 * BLOCK) >= FAR_BEHIND ? 0 : retakeOwn(slot, z, row + slot, sharpness);
      classes.add(slot, exps, owns[slot], gaps[slot]);
    }
    classes.raise(count);
    for (int slot = 0; slot < count; slot++) {
      gaps[slot] = classes.gap(slot, owns[slot], gaps[slot]);
      odds[slot] = classes.odds(slot, owns[slot]);
    }
    Arrays.fill(pairs, 1f);
  }

  /**
   * Takes the class's exponentials again from its own maximum, and returns how much lower that is.
   */
  private float retakeOwn(int slot, Matrix z, int row, float sharpness) {
    int own = owns[slot];
    float top = ownMax(z, row, own);
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      exps.set(slot, j, Elementary.exp((z.get(row, j) - top) * sharpness));
    }
    return (maxima[slot] - top) * sharpness;
  }

  private void normaliseFarBehind(int slot, Matrix z, int row, float sharpness, float otherSum) {
    int own = owns[slot];
    float deficit = retakeOwn(slot, z, row, sharpness);
    float ownSum = 0;
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      ownSum += exps.get(slot, j);
    }
    float total = otherSum + ownSum * Elementary.exp(-deficit);
    pairs[2 * slot] = -(otherSum / total) / ownSum;
    pairs[2 * slot + 1] = 1f / total;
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
      layout.sumByClass(exps.data, exps.start, shares);
    } else {
      contrast.add(0, exps, 0, 0);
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

  private float sum(int at) {
    return Elementary.sumOfBlock(sums, at);
  }
}
