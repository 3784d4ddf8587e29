package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * How the rows that have each feature are spread over the classes, in a sample and in memory that
 * classes do not grow.
 */
final class ClassCounts {
  private static final int SAMPLE_ROWS = 1 << 17;

  /**
   * A feature that is too rare to show its purity is taken as this many times purer than chance.
   */
  private static final double PRIOR_PURITY = 3;

  /** For each feature: its rows, the class that it was last met in, and its rows in that class. */
  private final int[] seen;

  /** For each feature, the pairs of its rows that share a class. */
  private final float[] alike;

  /** For each feature, the sum of n log(n / share) over the classes before its last one. */
  private final double[] surprise;

  private final double[] logShares;
  private final double beyondDoubt;

  /** The chance that any two rows share a class. */
  private double chance;

  ClassCounts(StoredRows data) {
    StoredRows sample = data.sample(SAMPLE_ROWS, 0);
    this.seen = new int[3 * data.features()];
    this.alike = new float[data.features()];
    this.surprise = new double[data.features()];
    this.logShares =
        LongStream.of(sample.classCounts())
            .mapToDouble(rows -> StrictMath.log((rows + 1e-9) / sample.rows()))
            .toArray();
    // Laurent and Massart's bound on the tail of a chi-squared, at 1 over the number of features.
    double tries = StrictMath.log(data.features());
    this.beyondDoubt =
        logShares.length - 1 + 2 * Math.sqrt((logShares.length - 1) * tries) + 2 * tries;
    long[] byClass = new long[(int) sample.rows()];
    for (int row = 0; row < byClass.length; row++) {
      byClass[row] = (long) sample.classOf(row) << 32 | row;
    }
    Arrays.sort(byClass);
    SparseRows buffer = new SparseRows(data.features());
    Block.Scratch scratch = new Block.Scratch();
    for (int i = 0, classStart = 0; i < byClass.length; i++) {
      classStart = byClass[i] >> 32 == byClass[classStart] >> 32 ? classStart : i;
      chance += (2.0 * (i - classStart) + 1) / byClass.length / byClass.length;
      int count = sample.readSparse((int) byClass[i], buffer, scratch);
      add(buffer.indices(), count, (int) (byClass[i] >> 32));
    }
  }

  private void add(int[] features, int count, int k) {
    for (int p = 0; p < count; p++) {
      int at = 3 * features[p];
      if (seen[at + 1] != k) {
        surprise[features[p]] += lastSurprise(features[p]);
        seen[at + 1] = k;
        seen[at + 2] = 0;
      }
      seen[at]++;
      alike[features[p]] += seen[at + 2]++;
    }
  }

  private double lastSurprise(int feature) {
    int rows = seen[3 * feature + 2];
    return rows == 0 ? 0 : rows * (RowKernels.log1p(rows - 1) - logShares[seen[3 * feature + 1]]);
  }

  /** The fourth root of the chance that two rows with a feature share a class. */
  float purity(int feature) {
    double rows = seen[3 * feature];
    double prior = Math.min(1, PRIOR_PURITY * chance);
    return (float) Math.sqrt(Math.sqrt((alike[feature] + prior) / (rows * (rows - 1) / 2 + 1)));
  }

  /**
   * How much the class of one row with a feature tells of another's, from 0 to 1, among those of a
   * range of features that are not {@link #tells telling} one by one.
   */
  double correlation(int from, int to) {
    double excess = 0;
    double total = 0;
    for (int j = from; j < to; j++) {
      double rows = seen[3 * j];
      if (rows > 1 && !tells(j)) {
        excess += alike[j] / (rows - 1) - chance * rows / 2;
        total += (1 - chance) * rows / 2;
      }
    }
    return total > 0 ? Math.max(0, excess / total) : 1;
  }

  /** Whether a feature's evidence is more than chance would give any of them. */
  boolean tells(int feature) {
    return evidence(feature) > beyondDoubt;
  }

  /** The G statistic against the feature having nothing to do with the class. */
  double evidence(int feature) {
    int rows = seen[3 * feature];
    return rows == 0
        ? 0
        : 2
            * (surprise[feature]
                + lastSurprise(feature)
                - rows * (double) RowKernels.log1p(rows - 1));
  }
}
