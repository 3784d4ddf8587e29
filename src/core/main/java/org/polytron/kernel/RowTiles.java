package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.LANES;

/**
 * The products one row at a time, for sparse rows and for batch 1. A tile holds that row's scores
 * or deltas in as many registers as its name says, and visits one row of weights for each entry. A
 * dense row is a sparse one whose indices count up. A scatter runs backwards, so that it starts on
 * the weights that the gather left in cache.
 */
final class RowTiles {
  private static final int[] COUNTING = new int[1024];
  private static final float[] ZEROS = new float[8 * LANES];

  static {
    for (int i = 0; i < COUNTING.length; i++) {
      COUNTING[i] = i;
    }
  }

  private RowTiles() {}

  /** See {@link Backend#gather}. Tiles are the outer loop, so that their weights stay in cache. */
  static void gather(
      SparseRows a,
      Matrix b,
      Matrix c,
      int shift,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate) {
    for (int j = 0, vectors; j < c.width; j += vectors * LANES) {
      vectors = gatherVectors(c.width - j);
      for (int i = iFrom; i < iTo; i++) {
        int cAt = c.start + (i + shift) * c.stride + j;
        gatherTile(
            vectors,
            a.indices,
            a.values,
            0,
            a.seek(i, kFrom),
            a.seek(i, kTo),
            b,
            b.start + j,
            c.data,
            cAt,
            accumulate);
      }
    }
  }

  /** {@link Backend#multiply} for the single row i of an a that is not transposed. */
  static void gatherDense(
      Matrix a, Matrix b, Matrix c, int i, int kFrom, int kTo, boolean accumulate) {
    for (int j = 0, vectors; j < c.width; j += vectors * LANES) {
      vectors = gatherVectors(c.width - j);
      for (int k = kFrom; k < kTo; k += COUNTING.length) {
        int count = Math.min(COUNTING.length, kTo - k);
        int bAt = b.start + k * b.stride + j;
        gatherTile(
            vectors,
            COUNTING,
            a.data,
            a.offset(i) + k,
            0,
            count,
            b,
            bAt,
            c.data,
            c.offset(i) + j,
            accumulate || k > kFrom);
      }
    }
  }

  /** See {@link Backend#scatter}. */
  static void scatter(SparseRows a, Matrix b, Matrix c, int iFrom, int iTo, int kFrom, int kTo) {
    for (int j = 0, vectors; j < c.width; j += vectors * LANES) {
      vectors = scatterVectors(c.width - j);
      for (int k = kFrom; k < kTo; k++) {
        int bAt = b.start + k * b.stride + j;
        scatterTile(
            vectors,
            a.indices,
            a.values,
            0,
            a.seek(k, iFrom),
            a.seek(k, iTo),
            b.data,
            bAt,
            c,
            c.start + j);
      }
    }
  }

  /** An accumulating {@link Backend#multiply} for the single row k of an a that is transposed. */
  static void scatterDense(Matrix a, Matrix b, Matrix c, int iFrom, int iTo, int k) {
    for (int j = 0, vectors; j < c.width; j += vectors * LANES) {
      vectors = scatterVectors(c.width - j);
      for (int i = iFrom; i < iTo; i += COUNTING.length) {
        int count = Math.min(COUNTING.length, iTo - i);
        int cAt = c.start + i * c.stride + j;
        scatterTile(
            vectors, COUNTING, a.data, a.offset(k) + i, 0, count, b.data, b.offset(k) + j, c, cAt);
      }
    }
  }

  /** Eight independent sums hide the latency of a multiply-add on two ports. */
  private static int gatherVectors(int columnsLeft) {
    return Integer.highestOneBit(Math.min(columnsLeft / LANES, 8));
  }

  /** Stores limit a scatter, and four vectors already keep them busy. */
  private static int scatterVectors(int columnsLeft) {
    return Integer.highestOneBit(Math.min(columnsLeft / LANES, 4));
  }

  private static void gatherTile(
      int vectors,
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      Matrix b,
      int bAt,
      float[] c,
      int cAt,
      boolean accumulate) {
    switch (vectors) {
      case 8 -> gather8(indices, values, valueShift, from, to, b, bAt, c, cAt, accumulate);
      case 4 -> gather4(indices, values, valueShift, from, to, b, bAt, c, cAt, accumulate);
      case 2 -> gather2(indices, values, valueShift, from, to, b, bAt, c, cAt, accumulate);
      default -> gather1(indices, values, valueShift, from, to, b, bAt, c, cAt, accumulate);
    }
  }

  private static void scatterTile(
      int vectors,
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      float[] b,
      int bAt,
      Matrix c,
      int cAt) {
    switch (vectors) {
      case 4 -> scatter4(indices, values, valueShift, from, to, b, bAt, c, cAt);
      case 2 -> scatter2(indices, values, valueShift, from, to, b, bAt, c, cAt);
      default -> scatter1(indices, values, valueShift, from, to, b, bAt, c, cAt);
    }
  }

  private static void gather8(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      Matrix b,
      int bAt,
      float[] c,
      int cAt,
      boolean accumulate) {
    float[] seed = accumulate ? c : ZEROS;
    int seedAt = accumulate ? cAt : 0;
    var c0 = fromArray(FLOATS, seed, seedAt);
    var c1 = fromArray(FLOATS, seed, seedAt + LANES);
    var c2 = fromArray(FLOATS, seed, seedAt + 2 * LANES);
    var c3 = fromArray(FLOATS, seed, seedAt + 3 * LANES);
    var c4 = fromArray(FLOATS, seed, seedAt + 4 * LANES);
    var c5 = fromArray(FLOATS, seed, seedAt + 5 * LANES);
    var c6 = fromArray(FLOATS, seed, seedAt + 6 * LANES);
    var c7 = fromArray(FLOATS, seed, seedAt + 7 * LANES);
    for (int p = from; p < to; p++) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = bAt + indices[p] * b.stride;
      c0 = a.fma(fromArray(FLOATS, b.data, q), c0);
      c1 = a.fma(fromArray(FLOATS, b.data, q + LANES), c1);
      c2 = a.fma(fromArray(FLOATS, b.data, q + 2 * LANES), c2);
      c3 = a.fma(fromArray(FLOATS, b.data, q + 3 * LANES), c3);
      c4 = a.fma(fromArray(FLOATS, b.data, q + 4 * LANES), c4);
      c5 = a.fma(fromArray(FLOATS, b.data, q + 5 * LANES), c5);
      c6 = a.fma(fromArray(FLOATS, b.data, q + 6 * LANES), c6);
      c7 = a.fma(fromArray(FLOATS, b.data, q + 7 * LANES), c7);
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + LANES);
    c2.intoArray(c, cAt + 2 * LANES);
    c3.intoArray(c, cAt + 3 * LANES);
    c4.intoArray(c, cAt + 4 * LANES);
    c5.intoArray(c, cAt + 5 * LANES);
    c6.intoArray(c, cAt + 6 * LANES);
    c7.intoArray(c, cAt + 7 * LANES);
  }

  private static void gather4(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      Matrix b,
      int bAt,
      float[] c,
      int cAt,
      boolean accumulate) {
    float[] seed = accumulate ? c : ZEROS;
    int seedAt = accumulate ? cAt : 0;
    var c0 = fromArray(FLOATS, seed, seedAt);
    var c1 = fromArray(FLOATS, seed, seedAt + LANES);
    var c2 = fromArray(FLOATS, seed, seedAt + 2 * LANES);
    var c3 = fromArray(FLOATS, seed, seedAt + 3 * LANES);
    for (int p = from; p < to; p++) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = bAt + indices[p] * b.stride;
      c0 = a.fma(fromArray(FLOATS, b.data, q), c0);
      c1 = a.fma(fromArray(FLOATS, b.data, q + LANES), c1);
      c2 = a.fma(fromArray(FLOATS, b.data, q + 2 * LANES), c2);
      c3 = a.fma(fromArray(FLOATS, b.data, q + 3 * LANES), c3);
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + LANES);
    c2.intoArray(c, cAt + 2 * LANES);
    c3.intoArray(c, cAt + 3 * LANES);
  }

  private static void gather2(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      Matrix b,
      int bAt,
      float[] c,
      int cAt,
      boolean accumulate) {
    float[] seed = accumulate ? c : ZEROS;
    int seedAt = accumulate ? cAt : 0;
    var c0 = fromArray(FLOATS, seed, seedAt);
    var c1 = fromArray(FLOATS, seed, seedAt + LANES);
    for (int p = from; p < to; p++) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = bAt + indices[p] * b.stride;
      c0 = a.fma(fromArray(FLOATS, b.data, q), c0);
      c1 = a.fma(fromArray(FLOATS, b.data, q + LANES), c1);
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + LANES);
  }

  private static void gather1(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      Matrix b,
      int bAt,
      float[] c,
      int cAt,
      boolean accumulate) {
    float[] seed = accumulate ? c : ZEROS;
    int seedAt = accumulate ? cAt : 0;
    var c0 = fromArray(FLOATS, seed, seedAt);
    for (int p = from; p < to; p++) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = bAt + indices[p] * b.stride;
      c0 = a.fma(fromArray(FLOATS, b.data, q), c0);
    }
    c0.intoArray(c, cAt);
  }

  private static void scatter4(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      float[] b,
      int bAt,
      Matrix c,
      int cAt) {
    var b0 = fromArray(FLOATS, b, bAt);
    var b1 = fromArray(FLOATS, b, bAt + LANES);
    var b2 = fromArray(FLOATS, b, bAt + 2 * LANES);
    var b3 = fromArray(FLOATS, b, bAt + 3 * LANES);
    for (int p = to - 1; p >= from; p--) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = cAt + indices[p] * c.stride;
      a.fma(b0, fromArray(FLOATS, c.data, q)).intoArray(c.data, q);
      a.fma(b1, fromArray(FLOATS, c.data, q + LANES)).intoArray(c.data, q + LANES);
      a.fma(b2, fromArray(FLOATS, c.data, q + 2 * LANES)).intoArray(c.data, q + 2 * LANES);
      a.fma(b3, fromArray(FLOATS, c.data, q + 3 * LANES)).intoArray(c.data, q + 3 * LANES);
    }
  }

  private static void scatter2(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      float[] b,
      int bAt,
      Matrix c,
      int cAt) {
    var b0 = fromArray(FLOATS, b, bAt);
    var b1 = fromArray(FLOATS, b, bAt + LANES);
    for (int p = to - 1; p >= from; p--) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = cAt + indices[p] * c.stride;
      a.fma(b0, fromArray(FLOATS, c.data, q)).intoArray(c.data, q);
      a.fma(b1, fromArray(FLOATS, c.data, q + LANES)).intoArray(c.data, q + LANES);
    }
  }

  private static void scatter1(
      int[] indices,
      float[] values,
      int valueShift,
      int from,
      int to,
      float[] b,
      int bAt,
      Matrix c,
      int cAt) {
    var b0 = fromArray(FLOATS, b, bAt);
    for (int p = to - 1; p >= from; p--) {
      var a = broadcast(FLOATS, values[p + valueShift]);
      int q = cAt + indices[p] * c.stride;
      a.fma(b0, fromArray(FLOATS, c.data, q)).intoArray(c.data, q);
    }
  }
}
