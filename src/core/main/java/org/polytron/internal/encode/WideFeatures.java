package org.polytron.internal.encode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.polytron.data.Scale;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Terms;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.StoredRows;

/**
 * The features of a table that come by the thousand: a text's terms, and the values of a column
 * that has many.
 */
public final class WideFeatures {
  /**
   * A network with bins reads at most so many of them. A column of no more categories is not wide.
   */
  public static final int MOST_READ = 512;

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

  private final BitSet wide = new BitSet();
  private final BitSet terms = new BitSet();
  private final BitSet runs = new BitSet();

  /** Each wide column's first feature, and the one after its last. */
  private final List<int[]> columns = new ArrayList<>();

  public WideFeatures(Schema schema) {
    int first = 0;
    for (Schema.Column column :
        schema instanceof Schema.Table table ? table.columns() : List.<Schema.Column>of()) {
      int end = first + column.features();
      if (column.content() instanceof Schema.Words words) {
        terms.set(first, end);
        runs.set(first + Terms.firstRun(words), end);
      }
      wide.set(first, end, terms.get(first) || column.categories().size() > MOST_READ);
      if (wide.get(first)) {
        columns.add(new int[] {first, end});
      }
      first = end;
    }
  }

  public int count() {
    return wide.cardinality();
  }

  public boolean isWide(int feature) {
    return wide.get(feature);
  }

  /** Whether it is a term that is only a run of letters. */
  public boolean isRun(int feature) {
    return runs.get(feature);
  }

  public boolean isTerm(int feature) {
    return terms.get(feature);
  }

  /**
   * Each feature's size in {@link Scale#WIDE}. A wide column whose rare features show no tie to the
   * class is kept small, since its weights would only learn the training rows by heart.
   */
  float[] sizes(ColumnStatistics statistics, StoredRows labelled) {
    float[] sizes = new float[statistics.data().features()];
    double narrow = 0;
    for (int j = wide.nextClearBit(0); j < sizes.length; j = wide.nextClearBit(j + 1)) {
      narrow += statistics.nonZeros(j) / statistics.data().rows();
    }
    Arrays.fill(sizes, (float) (NARROW_LENGTH / Math.sqrt(Math.max(1, narrow))));
    ClassCounts counts = new ClassCounts(labelled);
    for (int[] column : columns) {
      double squares = 0;
      double purified = 0;
      for (int j = column[0]; j < column[1]; j++) {
        sizes[j] = terms.get(j) ? counts.purity(j) : 1;
        squares += statistics.meanSquare(j);
        purified += statistics.meanSquare(j) * sizes[j] * sizes[j];
      }
      double full = Math.sqrt(squares / Math.max(purified, Double.MIN_NORMAL));
      double strong = terms.get(column[0]) ? STRONG_TERMS : STRONG_CATEGORIES;
      double shrunk =
          Math.sqrt(Math.clamp(counts.correlation(column[0], column[1]) / strong, 0.01, 1));
      for (int j = column[0]; j < column[1]; j++) {
        sizes[j] *= (float) (full * (counts.tells(j) ? 1 : shrunk));
      }
    }
    return sizes;
  }

  /**
   * Those that a network reads: first what tells of the class beyond doubt, and then the commonest.
   * So strict a test takes nothing by chance, and thus gives away no held-out row's label.
   */
  BitSet mostTelling(ColumnStatistics statistics) {
    BitSet chosen = new BitSet();
    if (wide.isEmpty()) {
      return chosen;
    }
    ClassCounts counts = new ClassCounts(statistics.data());
    long[] ranks =
        wide.stream()
            .filter(j -> !runs.get(j) && statistics.nonZeros(j) > 1)
            .mapToLong(j -> {
              double score =
                  counts.tells(j)
                      ? counts.evidence(j)
                      : statistics.nonZeros(j) / statistics.data().rows();
              return (long) ~Float.floatToRawIntBits((float) score) << 32 | j;
            })
            .sorted()
            .toArray();
    for (int i = 0; i < Math.min(MOST_READ, ranks.length); i++) {
      chosen.set((int) ranks[i]);
    }
    return chosen;
  }
}
