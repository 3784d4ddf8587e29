package org.polytron.kernel;

/** A batch of rows by features, dense or sparse. A bias is a feature that is always 1. */
public sealed interface Inputs permits Matrix, SparseRows {
  int rows();

  int columns();

  /** The sum of a row's squares, added in column order. */
  double squaredLength(int row);

  /** Overwrites out[at] onwards with a row, zeros included. */
  void copyRow(int row, float[] out, int at);

  /**
   * Makes the first rows copies of the picked ones of a source, which is of the same kind and
   * width.
   */
  void setRows(Inputs source, int[] picked, int count);

  /** A view of some rows, for as long as these stay as they are. */
  Inputs rowView(int from, int to);
}
