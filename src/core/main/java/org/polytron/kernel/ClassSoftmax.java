package org.polytron.kernel;

import static org.polytron.kernel.Matrix.BLOCK;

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

  /** Rows taken through each stage together, so that one's latency hides behind the next's work. */
  private final int group;

  private final @Nullable Contrast contrast;
  private final Matrix exps;
  private final float[] maxima;
  private final float[] sums;
  private final float[] ownFactors;
  private final float[] otherFactors;

  ClassSoftmax(Backend backend, NeuronLayout layout) {
    this.backend = backend;
    this.layout = layout;
    this.contrast = layout.contrast() == 1 ? null : new Contrast(layout);
    this.group = Maths.clamp(SCRATCH / layout.owners.length, 1, 16);
    this.exps = Matrix.zeros(group, layout.neurons());
    this.maxima = new float[group];
    this.sums = new float[group * 2 * BLOCK];
    this.ownFactors = new float[group];
    this.otherFactors = new float[group];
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
    Checks.equal("columns of the scores", layout.neurons(), z.columns());
    Checks.range("rows", rowFrom, rowTo, Math.min(z.rows(), classes.length));
    Checks.range("rows", rowFrom, rowTo, Math.min(factors.length, losses.length));
    if (!(sharpness > 0)) {
      throw new IllegalArgumentException("sharpness: expected more than 0, found " + sharpness);
    }
    for (int row = rowFrom; row < rowTo; row++) {
      Checks.index("class", classes[row], layout.classes());
    }
    for (int first = rowFrom; first < rowTo; first += group) {
      int count = Math.min(group, rowTo - first);
      for (int i = 0; i < count; i++) {
        maxima[i] = backend.max(layout, z.data, z.offset(first + i));
      }
      for (int i = 0; i < count; i++) {
        exponentiate(i, z, first + i, classes[first + i], sharpness);
      }
      for (int i = 0; i < count; i++) {
        losses[first + i] = normalise(i, z, first + i, classes[first + i], sharpness, skipBelow);
      }
      for (int i = 0, row = first; i < count; i++, row++) {
        if (!(losses[row] < skipBelow)) {
          backend.rescale(
              layout,
              classes[row],
              ownFactors[i] * factors[row],
              otherFactors[i] * factors[row],
              exps.data,
              exps.offset(i),
              z.data,
              z.offset(row));
        }
      }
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
    maxima[0] = max(z, row);
    exponentiate(0, z, row, trueClass, 1f);
    return normalise(0, z, row, trueClass, 1f, Float.POSITIVE_INFINITY);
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
    maxima[0] = max(z, row);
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
    exponentiate(0, z, row, likely, 1f);
    // With a clear majority, no other class needs its own sum.
    return sum(0) > 1.01f * sum(BLOCK) ? likely : classShares(scratch);
  }

  /**
   * Overwrites probabilities[k] with the sum of y over class k's neurons.
   *
   * @return the most probable class, the first on a tie; -1 if the scores are not finite
   */
  public int probabilities(Matrix z, int row, float[] probabilities) {
    maxima[0] = max(z, row);
    exponentiate(0, z, row, -1, 1f);
    return classShares(probabilities);
  }

  private float max(Matrix z, int row) {
    Checks.equal("columns of the scores", layout.neurons(), z.columns());
    return backend.max(layout, z.data, z.offset(row));
  }

  private void exponentiate(int slot, Matrix z, int row, int own, float sharpness) {
    backend.exponentiate(
        layout,
        own,
        maxima[slot],
        sharpness,
        z.data,
        z.offset(row),
        exps.data,
        exps.offset(slot),
        sums,
        slot * 2 * BLOCK);
  }

  /**
   * Finds the factors that turn a slot's exponentials into y - t, and returns L. Inside the class,
   * y - t is -t times the others' share, which does not cancel however far the class leads.
   */
  private float normalise(int slot, Matrix z, int row, int own, float sharpness, float skipBelow) {
    float ownSum = sum(slot * 2 * BLOCK);
    if (contrast != null) {
      float deficit = ownSum >= FAR_BEHIND ? 0 : retakeOwn(slot, z, row, own, sharpness);
      ownFactors[slot] = 1;
      otherFactors[slot] = 1;
      return contrast.toGradient(exps.data, exps.offset(slot), own, deficit, skipBelow);
    }
    float otherSum = sum(slot * 2 * BLOCK + BLOCK);
    if (!(ownSum >= FAR_BEHIND && otherSum >= 0)) {
      return normaliseFarBehind(slot, z, row, own, sharpness, otherSum);
    }
    float odds = otherSum / ownSum;
    otherFactors[slot] = 1f / (ownSum + otherSum);
    ownFactors[slot] = -odds * otherFactors[slot];
    return Elementary.log1p(odds);
  }

  /**
   * Takes the class's exponentials again from its own maximum, and returns how much lower that is.
   */
  private float retakeOwn(int slot, Matrix z, int row, int own, float sharpness) {
    float top = ownMax(z, row, own);
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      exps.set(slot, j, Elementary.exp((z.get(row, j) - top) * sharpness));
    }
    return (maxima[slot] - top) * sharpness;
  }

  private float normaliseFarBehind(
      int slot, Matrix z, int row, int own, float sharpness, float otherSum) {
    float deficit = retakeOwn(slot, z, row, own, sharpness);
    float ownSum = 0;
    for (int j = layout.first(own); j < layout.first(own + 1); j++) {
      ownSum += exps.get(slot, j);
    }
    float total = otherSum + ownSum * Elementary.exp(-deficit);
    otherFactors[slot] = 1f / total;
    ownFactors[slot] = -(otherSum / total) / ownSum;
    return deficit + (float) StrictMath.log(total / ownSum);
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
    layout.sumByClass(exps.data, exps.start, shares);
    int best = 0;
    for (int k = 1; k < layout.classes(); k++) {
      best = shares[k] > shares[best] ? k : best;
    }
    float largest = shares[best];
    float total = 0;
    for (int k = 0; k < layout.classes(); k++) {
      shares[k] = contrast == null ? shares[k] : contrast.power(shares[k], largest);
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
