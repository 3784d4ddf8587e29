package org.polytron.kernel;

import java.util.Arrays;

/** A reusable batch of rows that lists only their non-zeros, in ascending column order. */
public final class SparseRows implements Inputs {
  int[] starts;
  int[] indices;
  float[] values;
  int rows;
  private final int columns;

  /** An empty batch, which grows as rows are added. */
  public SparseRows(int columns) {
    this(columns, new int[2], new int[64], new float[64], 0);
  }

  private SparseRows(int columns, int[] starts, int[] indices, float[] values, int rows) {
    Checks.index("columns", columns, Integer.MAX_VALUE);
    this.starts = starts;
    this.indices = indices;
    this.values = values;
    this.rows = rows;
    this.columns = columns;
  }

  /** The non-zeros of a dense matrix. */
  public static SparseRows of(Matrix dense) {
    SparseRows sparse = new SparseRows(dense.columns());
    for (int row = 0; row < dense.rows(); row++) {
      int start = sparse.reserve(dense.columns());
      sparse.endRow(sparse.putNonZeros(start, dense.data, dense.offset(row), dense.columns()));
    }
    return sparse;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columns() {
    return columns;
  }

  @Override
  public double squaredLength(int row) {
    return Matrix.sumOfSquares(values, start(row), start(row + 1));
  }

  @Override
  public void copyRow(int row, float[] out, int at) {
    Arrays.fill(out, at, at + columns, 0f);
    for (int p = start(row), end = start(row + 1); p < end; p++) {
      out[at + indices[p]] = values[p];
    }
  }

  /** Appends a row. Its indices ascend and count from 0. */
  public void add(int[] rowIndices, float[] rowValues) {
    Checks.equal("number of values", rowIndices.length, rowValues.length);
    for (int p = 0; p < rowIndices.length; p++) {
      Checks.index("index", rowIndices[p], columns);
      if (p > 0 && rowIndices[p] <= rowIndices[p - 1]) {
        throw new IllegalArgumentException(
            "index: expected more than " + rowIndices[p - 1] + ", found " + rowIndices[p]);
      }
    }
    int start = reserve(rowIndices.length);
    System.arraycopy(rowIndices, 0, indices, start, rowIndices.length);
    System.arraycopy(rowValues, 0, values, start, rowValues.length);
    endRow(start + rowIndices.length);
  }

  @Override
  public void setRows(Inputs source, int[] picked, int count) {
    setRows(Backend.Chosen.ACTIVE, (SparseRows) source, picked, count);
  }

  /** Appends rows of these lengths, whose entries are still to be written. */
  void addRows(int[] lengths, int from, int to) {
    int last = rows + to - from;
    starts = starts.length > last ? starts : Arrays.copyOf(starts, 2 * last);
    for (int i = from, row = rows, end = starts[rows]; i < to; i++) {
      end += lengths[i];
      starts[++row] = end;
    }
    reserve(starts[last] - starts[rows]);
    rows = last;
  }

  void setRows(Backend backend, SparseRows from, int[] picked, int count) {
    starts = starts.length > count ? starts : new int[count + 1];
    // A loop of its own, so that its cache misses overlap.
    for (int i = 0; i < count; i++) {
      starts[i + 1] = starts[i] + from.starts[picked[i] + 1] - from.starts[picked[i]];
    }
    rows = 0;
    reserve(starts[count]);
    rows = count;
    backend.copyEntries(from, picked, count, this);
  }

  @Override
  public SparseRows rowView(int from, int to) {
    Checks.range("rows", from, to, rows);
    return new SparseRows(
        columns, Arrays.copyOfRange(starts, from, to + 1), indices, values, to - from);
  }

  /** Removes every row and keeps the memory. */
  public void clear() {
    rows = 0;
  }

  /**
   * Begins a row that is written straight into {@link #indices()} and {@link #values()}, and
   * finished by {@link #endRow}.
   *
   * @return the position of its first entry, with room for {@code entries} from there on
   */
  public int reserve(int entries) {
    int start = starts[rows];
    // A vector may reach one block past the last entry.
    int needed = Math.addExact(start + Matrix.BLOCK, entries);
    if (needed > indices.length) {
      int capacity = (int) Math.min(Matrix.MAX_SIZE, needed + (long) needed / 2);
      indices = Arrays.copyOf(indices, capacity);
      values = Arrays.copyOf(values, capacity);
    }
    return start;
  }

  /**
   * Writes the non-zeros of {@code count} dense values, for which there is room, from {@code at}
   * on. The dense values may be this batch's own, if they start at {@code at} too.
   *
   * @return the position after the last entry
   */
  public int putNonZeros(int at, float[] dense, int from, int count) {
    return Backend.Chosen.ACTIVE.listNonZeros(dense, from, 0, count, indices, values, at);
  }

  /** Finishes the row that {@link #reserve} began, before position {@code end}. */
  public void endRow(int end) {
    Checks.range("entries", starts[rows], end, indices.length);
    if (rows + 2 > starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[++rows] = end;
  }

  /** The position of a row's first entry; for {@code rows()}, the position after the last row. */
  public int start(int row) {
    Checks.index("row", row, rows + 1);
    return starts[row];
  }

  /** The backing array of column indices. {@link #reserve} may replace it. */
  public int[] indices() {
    return indices;
  }

  /** The backing array of values. {@link #reserve} may replace it. */
  public float[] values() {
    return values;
  }

  /** The position of a row's first entry at or after a column. */
  int seek(int row, int column) {
    if (column == 0) {
      return starts[row];
    }
    if (column == columns) {
      return starts[row + 1];
    }
    int found = Arrays.binarySearch(indices, starts[row], starts[row + 1], column);
    return found >= 0 ? found : -found - 1;
  }
}
