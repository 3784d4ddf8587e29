package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.polytron.data.Scale;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.rows.StoredRows;

/**
 * Weighs and picks the {@link FeatureGroups#wideGroups wide} features of a table by their ties to
 * the class.
 */
final class WideFeatures {

  /**
   * The length of a row's other features together, where a text's is 1. They are in every row, and
   * need less.
   */
  private static final double NARROW_LENGTH = 0.3;

  /**
   * The correlations from which a column has its full size. A text's terms share the work among
   * many.
   */
  private static final double STRONG_TERMS = 0.02;

  private static final double STRONG_CATEGORIES = 0.5;

  private WideFeatures() {}

  /**
   * Each feature's size in {@link Scale#WIDE}. A wide column whose rare features show no tie to the
   * class is kept small, since its weights would only learn the training rows by heart.
   */
  static float[] sizes(ColumnStatistics statistics, StoredRows labelled) {
    FeatureGroups groups = statistics.groups();
    float[] sizes = new float[statistics.data().features()];
    double narrow = 0;
    for (int j = 0; j < sizes.length; j++) {
      narrow += groups.isWide(j) ? 0 : statistics.nonZeros(j) / statistics.data().rows();
    }
    Arrays.fill(sizes, (float) (NARROW_LENGTH / Math.sqrt(Math.max(1, narrow))));
    ClassCounts counts = new ClassCounts(labelled);
    for (FeatureGroups.Wide column : groups.wideGroups()) {
      double squares = 0;
      double purified = 0;
      for (int j = column.from(); j < column.to(); j++) {
        sizes[j] = column.terms() ? counts.purity(j) : 1;
        squares += statistics.meanSquare(j);
        purified += statistics.meanSquare(j) * sizes[j] * sizes[j];
      }
      double full = Math.sqrt(squares / Math.max(purified, Double.MIN_NORMAL));
      double strong = column.terms() ? STRONG_TERMS : STRONG_CATEGORIES;
      double shrunk =
          Math.sqrt(Math.clamp(counts.correlation(column.from(), column.to()) / strong, 0.01, 1));
      for (int j = column.from(); j < column.to(); j++) {
        sizes[j] *= (float) (full * (counts.tells(j) ? 1 : shrunk));
      }
    }
    return sizes;
  }

  /**
   * Those that a network reads: first what tells of the class beyond doubt, and then the commonest.
   * So strict a test takes nothing by chance, and thus gives away no held-out row's label.
   */
  static BitSet mostTelling(ColumnStatistics statistics) {
    FeatureGroups groups = statistics.groups();
    BitSet chosen = new BitSet();
    if (groups.wideCount() == 0) {
      return chosen;
    }
    ClassCounts counts = new ClassCounts(statistics.data());
    long[] ranks =
        groups.wideGroups().stream()
            .flatMapToInt(group -> IntStream.range(group.from(), group.to()))
            .filter(j -> !groups.isRun(j) && statistics.nonZeros(j) > 1)
            .mapToLong(j -> {
              double score =
                  counts.tells(j)
                      ? counts.evidence(j)
                      : statistics.nonZeros(j) / statistics.data().rows();
              return (long) ~Float.floatToRawIntBits((float) score) << 32 | j;
            })
            .sorted()
            .toArray();
    for (int i = 0; i < Math.min(FeatureGroups.FEW_FLAGS, ranks.length); i++) {
      chosen.set((int) ranks[i]);
    }
    return chosen;
  }
}
