package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.Dataset;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/** The values that each column has in a sample of the rows, with its zeros only counted. */
final class ScaledSample {
  /** Bounds the time and the memory on wide data. */
  private static final int MOST_VALUES = 1 << 19;

  private static final int FEWEST_ROWS = 256;

  final int rows;
  private final int[] starts;
  private final float[] values;

  /** Samples at most so many rows, as a scaling has them. */
  ScaledSample(ColumnStatistics statistics, Scaling scaling, int most) {
    Dataset data =
        statistics
            .data()
            .sample(
                Math.clamp(
                    (long) (MOST_VALUES / (statistics.nonZerosPerRow() + 1)), FEWEST_ROWS, most),
                0);
    this.rows = (int) data.rows();
    Batch batch = new Batch(scaling, rows);
    new ScaledData(data, scaling).load(batch, 0, rows);
    SparseRows x =
        batch.inputs() instanceof Matrix dense ? SparseRows.of(dense) : (SparseRows) batch.inputs();
    this.starts = new int[x.columns() + 1];
    this.values = new float[x.start(rows)];
    for (int p = 0; p < values.length; p++) {
      starts[x.indices()[p] + 1]++;
    }
    for (int j = 0; j < x.columns(); j++) {
      starts[j + 1] += starts[j];
    }
    int[] next = starts.clone();
    for (int p = 0; p < values.length; p++) {
      values[next[x.indices()[p]]++] = x.values()[p];
    }
  }

  /** A column's negative values, or its positive ones, as sizes that ascend. */
  float[] sizes(int column, int sign) {
    float[] sizes = new float[starts[column + 1] - starts[column]];
    int count = 0;
    for (int p = starts[column]; p < starts[column + 1]; p++) {
      sizes[count] = sign * values[p];
      count += sizes[count] > 0 ? 1 : 0;
    }
    Arrays.sort(sizes, 0, count);
    return Arrays.copyOf(sizes, count);
  }
}
