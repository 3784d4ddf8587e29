package org.polytron.internal.rows;

import java.util.Arrays;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.SparseRows;

/** What one pass over a data set tells of its columns. Missing values count in nothing. */
public final class ColumnStatistics {
  /** At or below this share of non-zeros, skipping zeros is faster than multiplying them. */
  private static final double SPARSE_DENSITY = 0.25;

  // A column's figures lie side by side, so that an entry of wide data costs one cache miss.
  private static final int COUNT = 0;
  private static final int SUM = 1;
  private static final int SQUARES = 2;
  private static final int MIN = 3;
  private static final int MAX = 4;
  private static final int MISSING = 5;
  private static final int FIGURES = 6;

  private static final long MIXER = 0x9e3779b97f4a7c15L;

  private final StoredRows data;
  private final double[] figures;
  private final boolean sparse;
  private long nonZeros;
  private long orderHash;

  /** Reads all the rows. */
  public ColumnStatistics(Dataset rows) {
    this.data = StoredRows.of(rows);
    Limits.checkWeights(data.features(), 1, 2);
    this.figures = new double[data.features() * FIGURES];
    for (int at = 0; at < figures.length; at += FIGURES) {
      figures[at + MIN] = Double.POSITIVE_INFINITY;
      figures[at + MAX] = Double.NEGATIVE_INFINITY;
    }
    SparseRows buffer = new SparseRows(data.features());
    Block.Scratch scratch = new Block.Scratch();
    for (long row = 0; row < data.rows(); row++) {
      Team.checkInterrupt();
      int count = data.readSparse(row, buffer, scratch);
      add(buffer.indices(), buffer.values(), count);
      orderHash += (long) data.classOf(row) << 32 ^ Float.floatToRawIntBits(data.weightOf(row));
    }
    this.sparse = nonZerosPerRow() <= SPARSE_DENSITY * data.features();
  }

  private void add(int[] indices, float[] values, int count) {
    nonZeros += count;
    long rowHash = 0;
    for (int p = 0; p < count; p++) {
      int at = indices[p] * FIGURES;
      double value = values[p];
      rowHash = (rowHash + ((long) indices[p] << 32 ^ Float.floatToRawIntBits(values[p]))) * MIXER;
      if (Double.isNaN(value)) {
        figures[at + MISSING]++;
        continue;
      }
      figures[at + COUNT]++;
      figures[at + SUM] += value;
      figures[at + SQUARES] += value * value;
      if (value < figures[at + MIN]) {
        figures[at + MIN] = value;
      }
      if (value > figures[at + MAX]) {
        figures[at + MAX] = value;
      }
    }
    orderHash = Seeds.derive(orderHash, rowHash);
  }

  public StoredRows data() {
    return data;
  }

  /** A hash of the rows in their order: their values, labels and weights. */
  public long fingerprint() {
    return Seeds.derive(orderHash, Arrays.hashCode(data.storage.origins.offsets()))
        + data.labels().hashCode();
  }

  public double nonZerosPerRow() {
    return (double) nonZeros / Math.max(1, data.rows());
  }

  /** Whether the kernels should skip zeros. It follows the values alone, never a file's format. */
  public boolean isSparse() {
    return sparse;
  }

  /** The rows in which a column is neither zero nor missing. */
  public double nonZeros(int column) {
    return origin(column) == 0 ? figures[column * FIGURES + COUNT] : present(column);
  }

  public double missing(int column) {
    return figures[column * FIGURES + MISSING];
  }

  public double mean(int column) {
    return origin(column) + figures[column * FIGURES + SUM] / present(column);
  }

  /** The standard deviation; exactly 0 for a constant column. */
  public double deviation(int column) {
    double mean = figures[column * FIGURES + SUM] / present(column);
    double variance = figures[column * FIGURES + SQUARES] / present(column) - mean * mean;
    return min(column) == max(column) ? 0 : Math.sqrt(Math.max(0, variance));
  }

  /** Whether a column holds only 0 and 1, as a one-hot feature does. */
  public boolean isFlag(int column) {
    int at = column * FIGURES;
    return origin(column) == 0 && figures[at + MIN] == 1 && figures[at + MAX] == 1;
  }

  /** Whether most rows have a value in the column. */
  public boolean isFull(int column) {
    return 2 * nonZeros(column) > data.rows();
  }

  /** The root mean square of a column's non-zeros. */
  public double typicalNonZero(int column) {
    return StrictMath.hypot(mean(column), deviation(column))
        * Math.sqrt(present(column) / Math.max(1, nonZeros(column)));
  }

  /** The mean of the squares of a column that has no origin. */
  public double meanSquare(int column) {
    return figures[column * FIGURES + SQUARES] / present(column);
  }

  public double min(int column) {
    double min = figures[column * FIGURES + MIN];
    return origin(column) + (hasStoredZero(column) ? Math.min(0, min) : min);
  }

  public double max(int column) {
    double max = figures[column * FIGURES + MAX];
    return origin(column) + (hasStoredZero(column) ? Math.max(0, max) : max);
  }

  /** What replaces a missing value in each column; empty for data that cannot have one. */
  public double[] fills() {
    boolean needed = data.storage.hasMissing || data.schema() instanceof Schema.Table;
    double[] fills = new double[needed ? data.features() : 0];
    Arrays.setAll(fills, this::mean);
    return fills;
  }

  private boolean hasStoredZero(int column) {
    return figures[column * FIGURES + COUNT] < present(column);
  }

  private double present(int column) {
    return Math.max(1, data.rows() - figures[column * FIGURES + MISSING]);
  }

  private double origin(int column) {
    return data.storage.origins.of(column);
  }
}
