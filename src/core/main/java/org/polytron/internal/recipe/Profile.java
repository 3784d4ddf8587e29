package org.polytron.internal.recipe;

import java.util.Arrays;
import org.polytron.data.Scale;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.FeatureGroups;

/**
 * What the columns' figures make of some data. Each judgement rests on a share of all columns or
 * values, so no one cell changes it.
 *
 * @param likeWords wide and sparse, so that it may be word counts
 * @param surelyWords that too, with few values in the measurements and categories of a table
 * @param oneUnit many features that span one range, as pixels or the samples of a signal do
 * @param wide a table with text, or with very many categories
 * @param onlyText such a table with nothing else that varies
 * @param embedded many measurements on both sides of 0 that all spread about alike
 * @param unitRows such rows of length 1, which leaves no doubt that they are embeddings
 */
record Profile(
    boolean likeWords,
    boolean surelyWords,
    boolean oneUnit,
    boolean wide,
    boolean onlyText,
    boolean embedded,
    boolean unitRows) {
  private static final int FEWEST_WORDS = 500;
  private static final double WORD_DENSITY = 0.1;
  private static final int FEWEST_SAMPLES = 32;
  private static final int FEWEST_EMBEDDED = 96;

  static Profile of(ColumnStatistics statistics) {
    int features = statistics.data().features();
    double[] ranges = new double[features];
    FeatureGroups groups = statistics.groups();
    double[] spreads = new double[features];
    int signed = 0;
    double squares = 0;
    int terms = 0;
    int varying = 0;
    int flags = 0;
    double measured = 0;
    for (int j = 0; j < features; j++) {
      if (statistics.max(j) > statistics.min(j)) {
        ranges[varying++] = statistics.max(j) - statistics.min(j);
        squares += statistics.meanSquare(j);
        terms += groups.isOfText(j) ? 1 : 0;
        if (statistics.isFull(j) && statistics.min(j) < 0 && statistics.max(j) > 0) {
          spreads[signed++] = statistics.deviation(j);
        }
        flags += statistics.isFlag(j) ? 1 : 0;
        measured +=
            statistics.isFull(j) && !statistics.isFlag(j)
                ? statistics.nonZeros(j) / statistics.data().rows()
                : 0;
      }
    }
    double entries = statistics.nonZerosPerRow();
    boolean likeWords = features >= FEWEST_WORDS && entries <= WORD_DENSITY * features;
    boolean categories = groups.areMostlyParts();
    Arrays.sort(ranges, 0, varying);
    // In a table, a column of one-hot flags spans the same range as the next, and shares no unit.
    boolean oneUnit =
        varying >= FEWEST_SAMPLES
            && ranges[varying * 9 / 10] <= 1.08 * ranges[varying / 2]
            && (flags < varying / 2 || measured < 0.02 * entries && flags > varying * 0.98)
            && !categories;
    Arrays.sort(spreads, 0, signed);
    boolean embedded =
        signed >= FEWEST_EMBEDDED
            && signed > 0.8 * varying
            && spreads[signed * 9 / 10] <= 2 * spreads[signed / 2];
    return new Profile(
        likeWords && groups.wideCount() == 0,
        likeWords && !categories && measured < entries / 4,
        oneUnit && !likeWords,
        groups.wideCount() > 0,
        terms > 0 && terms == varying,
        embedded,
        embedded && Math.abs(squares - 1) < 0.02);
  }

  /** The scaling for a method that measures distances. */
  Scale scale() {
    return wide ? Scale.WIDE : surelyWords ? Scale.WORDS : oneUnit ? Scale.SHARED : Scale.ROBUST;
  }
}
