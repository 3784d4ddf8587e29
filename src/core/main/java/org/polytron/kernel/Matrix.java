package org.polytron.kernel;

import java.util.Arrays;
import java.util.Objects;
import org.polytron.internal.math.Platform;

/**
 * A mutable row-major matrix of floats. Each row is padded with zeros to a multiple of {@link
 * #BLOCK} columns, so that no kernel has a tail or a mask.
 */
public final class Matrix implements Inputs {
  /** Columns in a block: one cache line, and one vector of the widest machine. */
  public static final int BLOCK = 16;

  /** The most floats in one matrix, padding included. */
  public static final long MAX_SIZE = Integer.MAX_VALUE - 64;

  /** With the array's header, this starts rows on cache lines if the array starts on one. */
  private static final int LEAD = BLOCK - Platform.arrayHeaderBytes() / Float.BYTES;

  final float[] data;
  final int start;
  final int stride;
  final int width;
  private final int rows;
  private final int columns;

  /** Unless it is a view, its array holds nothing else but zeros. */
  private final boolean isView;

  private Matrix(float[] data, int start, int rows, int columns, int stride, boolean isView) {
    this.isView = isView;
    this.data = data;
    this.start = start;
    this.rows = rows;
    this.columns = columns;
    this.stride = stride;
    this.width = padded(columns);
  }

  public static Matrix zeros(int rows, int columns) {
    if (rows < 0 || columns < 0 || size(rows, columns) > MAX_SIZE) {
      throw new IllegalArgumentException(
          "matrix: expected 0 to " + MAX_SIZE + " values, found " + rows + " x " + columns);
    }
    int stride = (int) stride(columns);
    return new Matrix(new float[LEAD + rows * stride], LEAD, rows, columns, stride, false);
  }

  /** A copy of rows that all have the same length. */
  public static Matrix of(float[]... values) {
    Matrix matrix = zeros(values.length, values.length == 0 ? 0 : values[0].length);
    for (int row = 0; row < values.length; row++) {
      matrix.setRow(row, values[row]);
    }
    return matrix;
  }

  /** The floats that a matrix of this shape takes, padding included. */
  public static long size(long rows, int columns) {
    return rows * stride(columns);
  }

  /** Rounds a number of columns up to whole blocks. */
  public static int padded(int columns) {
    return (columns + BLOCK - 1) & -BLOCK;
  }

  /** A stride of many whole cache sets would put a column's rows into the same few sets. */
  private static long stride(int columns) {
    long width = ((long) columns + BLOCK - 1) & -BLOCK;
    return width > 0 && width % (8 * BLOCK) == 0 ? width + BLOCK : width;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columns() {
    return columns;
  }

  public float get(int row, int column) {
    return data[offset(row) + Objects.checkIndex(column, columns)];
  }

  public void set(int row, int column, float value) {
    data[offset(row) + Objects.checkIndex(column, columns)] = value;
  }

  @Override
  public double squaredLength(int row) {
    return sumOfSquares(data, offset(row), offset(row) + columns);
  }

  /** The sum of the squares in a range of an array, added in order. */
  public static double sumOfSquares(float[] values, int from, int to) {
    double sum = 0;
    for (int at = from; at < to; at++) {
      sum += (double) values[at] * values[at];
    }
    return sum;
  }

  @Override
  public void copyRow(int row, float[] out, int at) {
    System.arraycopy(data, offset(row), out, at, columns);
  }

  /** A copy of one row. */
  public float[] row(int row) {
    return Arrays.copyOfRange(data, offset(row), offset(row) + columns);
  }

  public void setRow(int row, float[] values) {
    Checks.equal("length of the row", columns, values.length);
    System.arraycopy(values, 0, data, offset(row), columns);
  }

  /** Overwrites one row with a row of a matrix that has as many columns. */
  public void setRow(int row, Matrix source, int sourceRow) {
    Checks.equal("columns of source", columns, source.columns);
    System.arraycopy(source.data, source.offset(sourceRow), data, offset(row), width);
  }

  @Override
  public void setRows(Inputs source, int[] picked, int count) {
    Matrix from = (Matrix) source;
    Checks.equal("columns of source", columns, from.columns);
    Checks.range("rows", 0, count, rows);
    for (int i = 0; i < count; i++) {
      Objects.checkIndex(picked[i], from.rows);
    }
    // The processor fetches a long row ahead by itself.
    (width > 4 * BLOCK ? Backend.Chosen.REFERENCE : Backend.Chosen.ACTIVE)
        .copyRows(from, picked, count, this);
  }

  /** Overwrites this matrix with the first rows of another, transposed. */
  public void setTransposed(Matrix source) {
    Checks.equal("columns of source", rows, source.columns);
    Checks.range("rows of source", 0, columns, source.rows);
    int column = 0;
    for (; column + 4 <= columns; column += 4) {
      setFourColumns(start + column, source.data, source.offset(column), source.stride);
    }
    for (; column < columns; column++) {
      for (int row = 0; row < rows; row++) {
        set(row, column, source.get(column, row));
      }
    }
  }

  private void setFourColumns(int first, float[] source, int from, int sourceStride) {
    for (int at = first, p = from, end = first + rows * stride; at != end; at += stride, p++) {
      data[at] = source[p];
      data[at + 1] = source[p + sourceStride];
      data[at + 2] = source[p + 2 * sourceStride];
      data[at + 3] = source[p + 3 * sourceStride];
    }
  }

  /** Overwrites this matrix with one of the same shape. */
  public void setAll(Matrix source) {
    Checks.equal("rows of source", rows, source.rows);
    if (columns == source.columns && stride == width && source.stride == width) {
      System.arraycopy(source.data, source.start, data, start, rows * stride);
      return;
    }
    for (int row = 0; row < rows; row++) {
      setRow(row, source, row);
    }
  }

  /** Sets a range of rows to zero. */
  public void clear(int rowFrom, int rowTo) {
    if (stride == width && rowFrom < rowTo) {
      Arrays.fill(data, offset(rowFrom), offset(rowTo - 1) + width, 0f);
      return;
    }
    for (int row = rowFrom; row < rowTo; row++) {
      Arrays.fill(data, offset(row), offset(row) + width, 0f);
    }
  }

  public Matrix copy() {
    if (!isView) {
      return new Matrix(data.clone(), start, rows, columns, stride, false);
    }
    Matrix copy = zeros(rows, columns);
    copy.setAll(this);
    return copy;
  }

  /** A view of some columns. It starts on a block, and ends on one or at the last column. */
  public Matrix columnView(int from, int to) {
    Checks.range("columns", from, to, columns);
    if (from % BLOCK != 0 || (to % BLOCK != 0 && to != columns)) {
      throw new IllegalArgumentException(
          "columns: expected multiples of " + BLOCK + ", found " + from + " to " + to);
    }
    return new Matrix(data, start + from, rows, to - from, stride, true);
  }

  @Override
  public Matrix rowView(int from, int to) {
    Checks.range("rows", from, to, rows);
    return new Matrix(data, start + from * stride, to - from, columns, stride, true);
  }

  /** Whether no value is NaN or infinite. */
  public boolean isFinite() {
    if (!isView) {
      return isFinite(data, 0, data.length);
    }
    for (int row = 0; row < rows; row++) {
      if (!isFinite(data, offset(row), offset(row) + columns)) {
        return false;
      }
    }
    return true;
  }

  /** Whether no value in a range of an array is NaN or infinite. */
  public static boolean isFinite(float[] values, int from, int to) {
    int carry = 0;
    for (int at = from; at < to; at++) {
      // Only an exponent of all ones carries into the sign bit.
      carry |= (Float.floatToRawIntBits(values[at]) & 0x7f800000) + 0x00800000;
    }
    return carry >= 0;
  }

  /** The backing array, for filling or reading rows in bulk. Leave the padding at zero. */
  public float[] array() {
    return data;
  }

  /** Where a row starts in {@link #array()}. */
  public int offset(int row) {
    return start + Objects.checkIndex(row, rows) * stride;
  }

  /** Matrices are equal if they have the same shape and the same bits. */
  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Matrix that) || rows != that.rows || columns != that.columns) {
      return false;
    }
    for (int row = 0; row < rows; row++) {
      int at = offset(row);
      int thatAt = that.offset(row);
      if (!Arrays.equals(data, at, at + columns, that.data, thatAt, thatAt + columns)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int hash = columns;
    for (int row = 0; row < rows; row++) {
      hash = 31 * hash + Arrays.hashCode(row(row));
    }
    return hash;
  }

  @Override
  public String toString() {
    return "Matrix[" + rows + " x " + columns + "]";
  }
}
