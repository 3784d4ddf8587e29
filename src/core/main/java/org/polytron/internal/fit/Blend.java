package org.polytron.internal.fit;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.polytron.kernel.RowKernels;

/** Finds the shares in which to mix candidates, from each one's losses on the same rows. */
final class Blend {
  private static final int ROUNDS = 40;

  /** A candidate stays only if it lowers the mean loss by this share of it. */
  private static final double WORTHWHILE = 0.003;

  /** Added to the loss for that purpose, so that nothing stays for a problem that is solved. */
  private static final double SOLVED = 0.01;

  private final double[][] probabilities;
  private final float[] weights;
  private double totalWeight;

  /** For each candidate, each row's loss; and each row's weight. */
  Blend(float[][] losses, float[] weights) {
    this.weights = weights;
    this.probabilities = new double[losses.length][weights.length];
    for (int row = 0; row < weights.length; row++) {
      totalWeight += weights[row];
      for (int c = 0; c < losses.length; c++) {
        probabilities[c][row] = StrictMath.exp(-Math.min(losses[c][row], Trainee.WORST_LOSS));
      }
    }
  }

  /**
   * Drops candidates, the last first, for as long as one is not worthwhile. So those that stay
   * would get the same shares if they were the only ones.
   */
  double[] shares() {
    boolean[] kept = new boolean[probabilities.length];
    Arrays.fill(kept, true);
    double[] shares = mix(kept);
    double loss = loss(shares);
    for (int c = kept.length - 1; c >= 0; c--) {
      if (shares[c] > 0 && shares[c] < 1) {
        kept[c] = false;
        double[] without = mix(kept);
        double lossWithout = loss(without);
        kept[c] = lossWithout - loss > WORTHWHILE * (loss + SOLVED);
        if (!kept[c]) {
          shares = without;
          loss = lossWithout;
          c = kept.length;
        }
      }
    }
    return shares;
  }

  /** Expectation-maximisation from equal shares, which few rows leave nearly equal. */
  private double[] mix(boolean[] kept) {
    int[] used = IntStream.range(0, kept.length).filter(c -> kept[c]).toArray();
    double[] shares = new double[kept.length];
    for (int c : used) {
      shares[c] = 1.0 / used.length;
    }
    double[] credit = new double[weights.length];
    for (int round = 0; round < ROUNDS && used.length > 1 && totalWeight > 0; round++) {
      double[] mixed = mixed(shares);
      for (int row = 0; row < credit.length; row++) {
        credit[row] = weights[row] / mixed[row];
      }
      for (int c : used) {
        shares[c] = Math.max(1e-9, shares[c] * dot(credit, probabilities[c]) / totalWeight);
      }
    }
    return shares;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int row = 0; row < a.length; row++) {
      sum += a[row] * b[row];
    }
    return sum;
  }

  private double[] mixed(double[] shares) {
    double[] mixed = new double[weights.length];
    for (int c = 0; c < shares.length; c++) {
      for (int row = 0; shares[c] > 0 && row < mixed.length; row++) {
        mixed[row] += shares[c] * probabilities[c][row];
      }
    }
    return mixed;
  }

  private double loss(double[] shares) {
    double[] mixed = mixed(shares);
    double total = 0;
    for (int row = 0; row < mixed.length; row++) {
      total += weights[row] * RowKernels.log1p((float) Math.max(0, 1 / mixed[row] - 1));
    }
    return total / totalWeight;
  }
}
