package org.polytron.model;

import java.util.List;

/**
 * How well a model of two classes ranks the rows of its positive class above the others.
 *
 * @param auc the area under the ROC curve, in which a tie counts half
 * @param averagePrecision the mean, over the positive rows, of the precision at their probability
 * @param curve up to about two thousand cuts, from the highest threshold to the lowest
 * @param bins a hundred, of which bin i has the probabilities from i / 100 up to the next
 */
public record Ranking(double auc, double averagePrecision, List<Cut> curve, List<Bin> bins) {
  /** The positive rows and the others that have at least this probability of being positive. */
  public record Cut(float threshold, long truePositives, long falsePositives) {}

  /** Some rows, the positive ones among them, and as many as their probabilities promise. */
  public record Bin(long rows, long positives, double expected) {}

  /** Copies the lists. */
  public Ranking {
    curve = List.copyOf(curve);
    bins = List.copyOf(bins);
  }
}
