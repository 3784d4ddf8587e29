package org.polytron.internal.step;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.polytron.kernel.Matrix;

/**
 * A cut of a layer's columns into slices of whole blocks, for threads to take. What a thread writes
 * often should be a copy and not a view: a processor fetches the neighbouring cache lines too, and
 * so takes them from the next thread.
 */
record Slices(int columns, int width) {
  /** The widest register tile, and the most that Muon takes as one matrix. */
  static final int USUAL_WIDTH = 4 * Matrix.BLOCK;

  /** About so many slices, as far as each has the least width. */
  static Slices of(int columns, int wanted, int leastWidth) {
    int count = Math.clamp(Matrix.padded(columns) / leastWidth, 1, wanted);
    return new Slices(columns, Matrix.padded(Math.ceilDiv(columns, count)));
  }

  /** A part's share of some rows or features, in whole register tiles of four. */
  static int share(int count, int parts) {
    return Math.ceilDiv(count, 4 * parts) * 4;
  }

  int count() {
    return Math.ceilDiv(columns, width);
  }

  int from(int slice) {
    return slice * width;
  }

  int to(int slice) {
    return Math.min(columns, from(slice) + width);
  }

  Matrix view(Matrix whole, int slice) {
    return whole.columnView(from(slice), to(slice));
  }

  Matrix[] views(Matrix whole) {
    Matrix[] views = new Matrix[count()];
    for (int slice = 0; slice < views.length; slice++) {
      views[slice] = view(whole, slice);
    }
    return views;
  }

  Matrix[] zeros(int rows) {
    Matrix[] slices = new Matrix[count()];
    Arrays.setAll(slices, slice -> Matrix.zeros(rows, to(slice) - from(slice)));
    return slices;
  }

  /** One matrix of copies of all slices. */
  Matrix join(IntFunction<Matrix> slices) {
    Matrix whole = Matrix.zeros(slices.apply(0).rows(), columns);
    for (int slice = 0; slice < count(); slice++) {
      view(whole, slice).setAll(slices.apply(slice));
    }
    return whole;
  }
}
