package org.polytron.internal.recipe;

import java.util.Arrays;
import org.polytron.data.Scale;
import org.polytron.internal.rows.ColumnStatistics;

/**
 * The kinds of data that call for different settings, told apart by their columns' figures alone.
 */
enum Profile {
  /** Features in units of their own. */
  TABLE,
  /** Many features that span one range, as pixels or samples of a signal do. */
  SIGNAL,
  /** Very many features of which a row has few and none is negative, as word counts are. */
  WORDS;

  private static final int FEWEST_WORDS = 2000;
  private static final double WORD_DENSITY = 0.05;
  private static final int FEWEST_SAMPLES = 32;

  static Profile of(ColumnStatistics statistics) {
    int features = statistics.data().features();
    double[] ranges = new double[features];
    int varying = 0;
    int flags = 0;
    int full = 0;
    boolean negative = false;
    for (int j = 0; j < features; j++) {
      negative |= statistics.min(j) < 0;
      if (statistics.max(j) > statistics.min(j)) {
        ranges[varying++] = statistics.max(j) - statistics.min(j);
        flags += statistics.isFlag(j) ? 1 : 0;
        full += statistics.isFull(j) && !statistics.isFlag(j) ? 1 : 0;
      }
    }
    // Beside a table's one-hot flags stand measurements that most rows have. Counts are mostly
    // rare.
    boolean measured = full > 0 && 4 * full >= varying - flags;
    if (features >= FEWEST_WORDS
        && statistics.nonZerosPerRow() <= WORD_DENSITY * features
        && !negative
        && !measured) {
      return WORDS;
    }
    Arrays.sort(ranges, 0, varying);
    // In a table, a column of one-hot flags spans the same range as the next, and shares no unit.
    boolean oneUnit =
        varying >= FEWEST_SAMPLES
            && ranges[varying - 1] <= 1.08 * ranges[varying / 2]
            && (flags < varying / 2 || flags == varying);
    return oneUnit ? SIGNAL : TABLE;
  }

  /**
   * Whether the features' spreads differ enough to mean something, and little enough to be in one
   * unit.
   */
  static boolean mayShareUnit(ColumnStatistics statistics) {
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int j = 0; j < statistics.data().features(); j++) {
      double deviation = statistics.deviation(j);
      least = deviation > 0 ? Math.min(least, deviation) : least;
      most = Math.max(most, deviation);
    }
    return most > 2 * least && most < 10 * least;
  }

  /** The scaling to take where nothing is raced. */
  Scale scale() {
    return switch (this) {
      case TABLE -> Scale.ROBUST;
      case SIGNAL -> Scale.SHARED;
      case WORDS -> Scale.WORDS;
    };
  }
}
