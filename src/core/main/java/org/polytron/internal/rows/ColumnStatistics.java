package org.polytron.internal.rows;

import java.util.Arrays;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Chunks;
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
  private double[] figures = new double[0];
  private final boolean sparse;
  private long nonZeros;
  private long orderHash;

  /** Reads all the rows. */
  public ColumnStatistics(Dataset rows) {
    this(rows, 1);
  }

  /** The same on so many threads. */
  public ColumnStatistics(Dataset rows, int threads) {
    this.data = StoredRows.of(rows);
    Limits.checkWeights(data.features(), 1, 2);
    // Each chunk has figures of its own, which must cost less than its rows do.
    Chunks.inOrder(
        data.rows(),
        Math.max(Chunks.USUAL_ROWS, 4L * data.features()),
        threads,
        Part::new,
        this::add);
    figures = figures.length > 0 ? figures : emptyFigures();
    this.sparse = nonZerosPerRow() <= SPARSE_DENSITY * data.features();
  }

  private double[] emptyFigures() {
    double[] empty = new double[data.features() * FIGURES];
    for (int at = 0; at < empty.length; at += FIGURES) {
      empty[at + MIN] = Double.POSITIVE_INFINITY;
      empty[at + MAX] = Double.NEGATIVE_INFINITY;
    }
    return empty;
  }

  private void add(Part part) {
    nonZeros += part.entries;
    for (int i = 0; i < part.hashes.length; i += 2) {
      orderHash = Seeds.derive(orderHash, part.hashes[i]) + part.hashes[i + 1];
    }
    for (int at = 0; at < figures.length; at++) {
      double own = part.own[at];
      figures[at] =
          at % FIGURES == MIN
              ? Math.min(figures[at], own)
              : at % FIGURES == MAX ? Math.max(figures[at], own) : figures[at] + own;
    }
    figures = figures.length > 0 ? figures : part.own;
  }

  /** The figures of one chunk of the rows. */
  private final class Part {
    final double[] own = emptyFigures();

    /** For each row, a hash of its values, and then its label and weight. */
    final long[] hashes;

    long entries;

    Part(long from, long to) {
      this.hashes = new long[2 * (int) (to - from)];
      SparseRows buffer = new SparseRows(data.features());
      Block.Scratch scratch = new Block.Scratch();
      for (long row = from; row < to; row++) {
        add(row, 2 * (int) (row - from), buffer, scratch);
      }
    }

    private void add(long row, int place, SparseRows buffer, Block.Scratch scratch) {
      Team.checkInterrupt();
      int count = data.readSparse(row, buffer, scratch);
      int[] indices = buffer.indices();
      float[] values = buffer.values();
      long hash = 0;
      for (int p = 0; p < count; p++) {
        hash = (hash + ((long) indices[p] << 32 ^ Float.floatToRawIntBits(values[p]))) * MIXER;
        add(indices[p] * FIGURES, values[p]);
      }
      entries += count;
      hashes[place] = hash;
      hashes[place + 1] =
          (long) data.classOf(row) << 32 ^ Float.floatToRawIntBits(data.weightOf(row));
    }

    private void add(int at, double value) {
      if (Double.isNaN(value)) {
        own[at + MISSING]++;
        return;
      }
      own[at + COUNT]++;
      own[at + SUM] += value;
      own[at + SQUARES] += value * value;
      if (value < own[at + MIN]) {
        own[at + MIN] = value;
      }
      if (value > own[at + MAX]) {
        own[at + MAX] = value;
      }
    }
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

  public FeatureGroups groups() {
    return data.featureGroups;
  }
}
