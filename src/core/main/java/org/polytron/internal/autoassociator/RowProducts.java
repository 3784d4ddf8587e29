package org.polytron.internal.autoassociator;

import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * The dot products of each row with the earlier rows of its block. An update of x_j' delta_j adds
 * (x_i . x_j) delta_j to the scores of row i, so these say what steps not yet taken would do to
 * them.
 */
final class RowProducts {
  /** The most rows in a block of several steps. */
  static final int BLOCK_ROWS = Matrix.BLOCK;

  private final SparseRows products;
  private final Matrix transposed;
  private final Matrix square;

  RowProducts(int capacity, int inputs) {
    this.products = new SparseRows(capacity);
    this.transposed = Matrix.zeros(inputs, BLOCK_ROWS);
    this.square = Matrix.zeros(capacity, BLOCK_ROWS);
  }

  /** A row for each row that has been added, and a column for each earlier one. */
  SparseRows products() {
    return products;
  }

  /** Prepares for the rows of a block of several steps. */
  void beginBlock(Matrix x, int from, int to) {
    float[] source = x.array();
    float[] target = transposed.array();
    int stride = transposed.offset(1) - transposed.offset(0);
    for (int row = from; row < to; row++) {
      int at = x.offset(row);
      int targetAt = transposed.offset(0) + row - from;
      for (int f = 0; f < x.columns(); f++) {
        target[targetAt + f * stride] = source[at + f];
      }
    }
    Kernels.fastest().scores(x, transposed, square, from, to);
  }

  /** Adds the rows [from, to) of a step, in a block that begins at {@code first}. */
  void addStep(int first, int from, int to) {
    for (int row = from; row < to; row++) {
      int at = products.reserve(from - first);
      for (int earlier = first; earlier < from; earlier++, at++) {
        products.indices()[at] = earlier;
        products.values()[at] = square.get(row, earlier - first);
      }
      products.endRow(at);
    }
  }
}
