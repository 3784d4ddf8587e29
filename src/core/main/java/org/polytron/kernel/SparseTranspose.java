package org.polytron.kernel;

import java.util.Arrays;

/**
 * Regroups some rows of a sparse batch by feature, in time proportional to their non-zeros. The
 * product of the result and the deltas is the gradient of just the features that occur. An instance
 * is scratch space for one thread.
 */
public final class SparseTranspose {
  private final SparseRows byFeature;
  private final int[] cursors;
  private int[] features = new int[0];

  /** Scratch space for batches of at most {@code rows} rows with {@code features} columns. */
  public SparseTranspose(int rows, int features) {
    this.byFeature = new SparseRows(rows);
    this.cursors = new int[features];
  }

  /**
   * Transposes the first {@code count} of the listed rows, which ascend. Row i of the result
   * belongs to {@link #feature feature(i)}, and its columns are the batch's rows. The next call
   * reuses it.
   */
  public SparseRows apply(SparseRows x, int[] rows, int count) {
    Checks.equal("columns of x", cursors.length, x.columns());
    Checks.range("rows of x", 0, x.rows, byFeature.columns());
    int entries = 0;
    for (int i = 0; i < count; i++) {
      entries += x.start(rows[i] + 1) - x.start(rows[i]);
    }
    if (features.length <= Math.min(entries, cursors.length)) {
      features = Arrays.copyOf(features, Math.min(2 * entries, cursors.length) + 1);
    }
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      distinct = tally(x, rows[i], distinct);
    }
    byFeature.clear();
    byFeature.reserve(entries);
    for (int i = 0, end = 0; i < distinct; i++) {
      int start = end;
      end += cursors[features[i]];
      cursors[features[i]] = start;
      byFeature.endRow(end);
    }
    for (int i = 0; i < count; i++) {
      place(x, rows[i]);
    }
    for (int i = 0; i < distinct; i++) {
      cursors[features[i]] = 0;
    }
    return byFeature;
  }

  /** The feature that a row of the last result stands for. */
  public int feature(int row) {
    return features[row];
  }

  private int tally(SparseRows x, int row, int known) {
    int distinct = known;
    for (int p = x.starts[row], end = x.starts[row + 1]; p < end; p++) {
      int feature = x.indices[p];
      features[distinct] = feature;
      distinct += (cursors[feature]++ - 1) >>> 31;
    }
    return distinct;
  }

  private void place(SparseRows x, int row) {
    for (int p = x.starts[row], end = x.starts[row + 1]; p < end; p++) {
      int at = cursors[x.indices[p]]++;
      byFeature.indices[at] = row;
      byFeature.values[at] = x.values[p];
    }
  }
}
