package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.Scale;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/** The figures of {@link Scale#TFIDF} and {@link Scale#WORDS}. */
final class WordWeights {
  private static final int MEDIAN_ROWS = 128;
  private static final int PURITY_ROWS = 1 << 17;

  /**
   * Values that are not whole have been weighted already, and are compressed from far higher up.
   */
  private static final double WEIGHTED_KNEE = 10;

  /** A word that is too rare to show its purity is taken as this many times purer than chance. */
  private static final double PRIOR_PURITY = 3;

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
      double rows = statistics.nonZeros(j);
      rarities[j] = 1 + RowKernels.log1p((float) ((statistics.data().rows() - rows) / (rows + 1)));
    }
    return rarities;
  }

  /**
   * Multiplies each word's gain by the fourth root of the chance that two rows with it share a
   * class.
   */
  static void favourPure(StoredRows data, float[] gains) {
    StoredRows sample = data.sample(PURITY_ROWS, 0);
    long[] byClass = new long[(int) sample.rows()];
    for (int row = 0; row < byClass.length; row++) {
      byClass[row] = (long) sample.classOf(row) << 32 | row;
    }
    Arrays.sort(byClass);
    Pairs pairs = new Pairs(gains.length);
    SparseRows buffer = new SparseRows(data.features());
    Block.Scratch scratch = new Block.Scratch();
    double chance = 0;
    for (int i = 0, classStart = 0; i < byClass.length; i++) {
      classStart = byClass[i] >> 32 == byClass[classStart] >> 32 ? classStart : i;
      chance += (2.0 * (i - classStart) + 1) / byClass.length / byClass.length;
      int count = sample.readSparse((int) byClass[i], buffer, scratch);
      pairs.add(buffer.indices(), count, classStart);
    }
    for (int j = 0; j < gains.length; j++) {
      gains[j] *= (float) Math.sqrt(Math.sqrt(pairs.purity(j, Math.min(1, PRIOR_PURITY * chance))));
    }
  }

  /** Counts, for each word, the pairs of its rows that share a class. Rows come class by class. */
  private static final class Pairs {
    /** For each word: its rows, the class that it was last met in, and its rows in that class. */
    private final int[] seen;

    private final float[] alike;

    Pairs(int words) {
      this.seen = new int[3 * words];
      this.alike = new float[words];
    }

    void add(int[] words, int count, int classKey) {
      for (int p = 0; p < count; p++) {
        int at = 3 * words[p];
        int earlier = seen[at + 1] == classKey ? seen[at + 2] : 0;
        seen[at]++;
        seen[at + 1] = classKey;
        seen[at + 2] = earlier + 1;
        alike[words[p]] += earlier;
      }
    }

    /** The share of alike pairs, with one more pair that has the prior's purity. */
    double purity(int word, double prior) {
      double rows = seen[3 * word];
      return (alike[word] + prior) / (rows * (rows - 1) / 2 + 1);
    }
  }
}
