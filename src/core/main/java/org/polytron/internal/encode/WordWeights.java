package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.Scale;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.StoredRows;
import org.polytron.internal.text.Vocabulary;
import org.polytron.kernel.SparseRows;

/** The figures of {@link Scale#TFIDF} and {@link Scale#WORDS}. */
public final class WordWeights {
  private static final int MEDIAN_ROWS = 128;

  /**
   * Values that are not whole have been weighted already, and are compressed from far higher up.
   */
  private static final double WEIGHTED_KNEE = 10;

  private WordWeights() {}

  /** The value above which the logarithm bites: for counts, the median non-zero. */
  static double knee(StoredRows data) {
    StoredRows sample = data.sample(MEDIAN_ROWS, 0);
    SparseRows buffer = new SparseRows(data.features());
    Block.Scratch scratch = new Block.Scratch();
    for (int row = 0; row < sample.rows(); row++) {
      buffer.endRow(sample.readSparse(row, buffer, scratch));
    }
    float[] sizes = Arrays.copyOf(buffer.values(), buffer.start(buffer.rows()));
    for (int p = 0; p < sizes.length; p++) {
      sizes[p] = Float.isNaN(sizes[p]) ? 1 : Math.abs(sizes[p]);
    }
    Arrays.sort(sizes);
    double median = sizes.length == 0 ? 1 : sizes[sizes.length / 2];
    return median == Math.rint(median) ? median : WEIGHTED_KNEE * median;
  }

  /** For each word, 1 + log((rows + 1) / (rows with the word + 1)). */
  static float[] rarities(ColumnStatistics statistics) {
    float[] rarities = new float[statistics.data().features()];
    for (int j = 0; j < rarities.length; j++) {
      rarities[j] = Vocabulary.rarity(statistics.nonZeros(j), (double) statistics.data().rows());
    }
    return rarities;
  }

  /**
   * Multiplies each word's gain by the fourth root of the chance that two rows with it share a
   * class.
   */
  static void favourPure(StoredRows data, float[] gains) {
    ClassCounts counts = new ClassCounts(data);
    for (int j = 0; j < gains.length; j++) {
      gains[j] *= counts.purity(j);
    }
  }
}
