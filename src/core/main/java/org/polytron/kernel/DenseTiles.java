package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.LANES;

import jdk.incubator.vector.FloatVector;

/**
 * The dense product, in register tiles named rows x vectors. A tile keeps its part of c in
 * registers while it runs down k, so tiling changes no sum's order. Past {@code lastRow} a tile
 * repeats that row, which stores the same result twice and saves a kernel for the tail.
 *
 * <p>The tiles are written out because the JIT compiler keeps only local variables in registers.
 * Their loops end on an offset, not a count: the compiler would unroll a counted loop, and run out
 * of index registers.
 */
final class DenseTiles {
  private DenseTiles() {}

  static void tile6x4(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    int row4 = Math.min(4, lastRow);
    int row5 = Math.min(5, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c01 = accumulate ? fromArray(FLOATS, c.data, cAt + LANES) : zero;
    var c02 = accumulate ? fromArray(FLOATS, c.data, cAt + 2 * LANES) : zero;
    var c03 = accumulate ? fromArray(FLOATS, c.data, cAt + 3 * LANES) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c11 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + LANES) : zero;
    var c12 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + 2 * LANES) : zero;
    var c13 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + 3 * LANES) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c21 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + LANES) : zero;
    var c22 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + 2 * LANES) : zero;
    var c23 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + 3 * LANES) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c31 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + LANES) : zero;
    var c32 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + 2 * LANES) : zero;
    var c33 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + 3 * LANES) : zero;
    var c40 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride) : zero;
    var c41 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride + LANES) : zero;
    var c42 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride + 2 * LANES) : zero;
    var c43 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride + 3 * LANES) : zero;
    var c50 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride) : zero;
    var c51 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride + LANES) : zero;
    var c52 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride + 2 * LANES) : zero;
    var c53 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride + 3 * LANES) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var b1 = fromArray(FLOATS, b.data, q + LANES);
      var b2 = fromArray(FLOATS, b.data, q + 2 * LANES);
      var b3 = fromArray(FLOATS, b.data, q + 3 * LANES);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      c02 = a0.fma(b2, c02);
      c03 = a0.fma(b3, c03);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      c12 = a1.fma(b2, c12);
      c13 = a1.fma(b3, c13);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      c22 = a2.fma(b2, c22);
      c23 = a2.fma(b3, c23);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      c32 = a3.fma(b2, c32);
      c33 = a3.fma(b3, c33);
      var a4 = broadcast(FLOATS, a[p + row4 * aRowStep]);
      c40 = a4.fma(b0, c40);
      c41 = a4.fma(b1, c41);
      c42 = a4.fma(b2, c42);
      c43 = a4.fma(b3, c43);
      var a5 = broadcast(FLOATS, a[p + row5 * aRowStep]);
      c50 = a5.fma(b0, c50);
      c51 = a5.fma(b1, c51);
      c52 = a5.fma(b2, c52);
      c53 = a5.fma(b3, c53);
    }
    c00.intoArray(c.data, cAt);
    c01.intoArray(c.data, cAt + LANES);
    c02.intoArray(c.data, cAt + 2 * LANES);
    c03.intoArray(c.data, cAt + 3 * LANES);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c11.intoArray(c.data, cAt + row1 * c.stride + LANES);
    c12.intoArray(c.data, cAt + row1 * c.stride + 2 * LANES);
    c13.intoArray(c.data, cAt + row1 * c.stride + 3 * LANES);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c21.intoArray(c.data, cAt + row2 * c.stride + LANES);
    c22.intoArray(c.data, cAt + row2 * c.stride + 2 * LANES);
    c23.intoArray(c.data, cAt + row2 * c.stride + 3 * LANES);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c31.intoArray(c.data, cAt + row3 * c.stride + LANES);
    c32.intoArray(c.data, cAt + row3 * c.stride + 2 * LANES);
    c33.intoArray(c.data, cAt + row3 * c.stride + 3 * LANES);
    c40.intoArray(c.data, cAt + row4 * c.stride);
    c41.intoArray(c.data, cAt + row4 * c.stride + LANES);
    c42.intoArray(c.data, cAt + row4 * c.stride + 2 * LANES);
    c43.intoArray(c.data, cAt + row4 * c.stride + 3 * LANES);
    c50.intoArray(c.data, cAt + row5 * c.stride);
    c51.intoArray(c.data, cAt + row5 * c.stride + LANES);
    c52.intoArray(c.data, cAt + row5 * c.stride + 2 * LANES);
    c53.intoArray(c.data, cAt + row5 * c.stride + 3 * LANES);
  }

  static void tile4x4(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c01 = accumulate ? fromArray(FLOATS, c.data, cAt + LANES) : zero;
    var c02 = accumulate ? fromArray(FLOATS, c.data, cAt + 2 * LANES) : zero;
    var c03 = accumulate ? fromArray(FLOATS, c.data, cAt + 3 * LANES) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c11 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + LANES) : zero;
    var c12 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + 2 * LANES) : zero;
    var c13 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + 3 * LANES) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c21 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + LANES) : zero;
    var c22 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + 2 * LANES) : zero;
    var c23 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + 3 * LANES) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c31 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + LANES) : zero;
    var c32 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + 2 * LANES) : zero;
    var c33 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + 3 * LANES) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var b1 = fromArray(FLOATS, b.data, q + LANES);
      var b2 = fromArray(FLOATS, b.data, q + 2 * LANES);
      var b3 = fromArray(FLOATS, b.data, q + 3 * LANES);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      c02 = a0.fma(b2, c02);
      c03 = a0.fma(b3, c03);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      c12 = a1.fma(b2, c12);
      c13 = a1.fma(b3, c13);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      c22 = a2.fma(b2, c22);
      c23 = a2.fma(b3, c23);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      c32 = a3.fma(b2, c32);
      c33 = a3.fma(b3, c33);
    }
    c00.intoArray(c.data, cAt);
    c01.intoArray(c.data, cAt + LANES);
    c02.intoArray(c.data, cAt + 2 * LANES);
    c03.intoArray(c.data, cAt + 3 * LANES);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c11.intoArray(c.data, cAt + row1 * c.stride + LANES);
    c12.intoArray(c.data, cAt + row1 * c.stride + 2 * LANES);
    c13.intoArray(c.data, cAt + row1 * c.stride + 3 * LANES);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c21.intoArray(c.data, cAt + row2 * c.stride + LANES);
    c22.intoArray(c.data, cAt + row2 * c.stride + 2 * LANES);
    c23.intoArray(c.data, cAt + row2 * c.stride + 3 * LANES);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c31.intoArray(c.data, cAt + row3 * c.stride + LANES);
    c32.intoArray(c.data, cAt + row3 * c.stride + 2 * LANES);
    c33.intoArray(c.data, cAt + row3 * c.stride + 3 * LANES);
  }

  static void tile4x3(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c01 = accumulate ? fromArray(FLOATS, c.data, cAt + LANES) : zero;
    var c02 = accumulate ? fromArray(FLOATS, c.data, cAt + 2 * LANES) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c11 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + LANES) : zero;
    var c12 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + 2 * LANES) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c21 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + LANES) : zero;
    var c22 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + 2 * LANES) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c31 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + LANES) : zero;
    var c32 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + 2 * LANES) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var b1 = fromArray(FLOATS, b.data, q + LANES);
      var b2 = fromArray(FLOATS, b.data, q + 2 * LANES);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      c02 = a0.fma(b2, c02);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      c12 = a1.fma(b2, c12);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      c22 = a2.fma(b2, c22);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      c32 = a3.fma(b2, c32);
    }
    c00.intoArray(c.data, cAt);
    c01.intoArray(c.data, cAt + LANES);
    c02.intoArray(c.data, cAt + 2 * LANES);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c11.intoArray(c.data, cAt + row1 * c.stride + LANES);
    c12.intoArray(c.data, cAt + row1 * c.stride + 2 * LANES);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c21.intoArray(c.data, cAt + row2 * c.stride + LANES);
    c22.intoArray(c.data, cAt + row2 * c.stride + 2 * LANES);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c31.intoArray(c.data, cAt + row3 * c.stride + LANES);
    c32.intoArray(c.data, cAt + row3 * c.stride + 2 * LANES);
  }

  static void tile6x2(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    int row4 = Math.min(4, lastRow);
    int row5 = Math.min(5, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c01 = accumulate ? fromArray(FLOATS, c.data, cAt + LANES) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c11 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + LANES) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c21 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + LANES) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c31 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + LANES) : zero;
    var c40 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride) : zero;
    var c41 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride + LANES) : zero;
    var c50 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride) : zero;
    var c51 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride + LANES) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var b1 = fromArray(FLOATS, b.data, q + LANES);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      var a4 = broadcast(FLOATS, a[p + row4 * aRowStep]);
      c40 = a4.fma(b0, c40);
      c41 = a4.fma(b1, c41);
      var a5 = broadcast(FLOATS, a[p + row5 * aRowStep]);
      c50 = a5.fma(b0, c50);
      c51 = a5.fma(b1, c51);
    }
    c00.intoArray(c.data, cAt);
    c01.intoArray(c.data, cAt + LANES);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c11.intoArray(c.data, cAt + row1 * c.stride + LANES);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c21.intoArray(c.data, cAt + row2 * c.stride + LANES);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c31.intoArray(c.data, cAt + row3 * c.stride + LANES);
    c40.intoArray(c.data, cAt + row4 * c.stride);
    c41.intoArray(c.data, cAt + row4 * c.stride + LANES);
    c50.intoArray(c.data, cAt + row5 * c.stride);
    c51.intoArray(c.data, cAt + row5 * c.stride + LANES);
  }

  static void tile4x2(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c01 = accumulate ? fromArray(FLOATS, c.data, cAt + LANES) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c11 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride + LANES) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c21 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride + LANES) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c31 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride + LANES) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var b1 = fromArray(FLOATS, b.data, q + LANES);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
    }
    c00.intoArray(c.data, cAt);
    c01.intoArray(c.data, cAt + LANES);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c11.intoArray(c.data, cAt + row1 * c.stride + LANES);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c21.intoArray(c.data, cAt + row2 * c.stride + LANES);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c31.intoArray(c.data, cAt + row3 * c.stride + LANES);
  }

  static void tile8x1(
      float[] a,
      int aAt,
      int aRowStep,
      int aDepthStep,
      Matrix b,
      int bAt,
      Matrix c,
      int cAt,
      int lastRow,
      int depth,
      boolean accumulate) {
    int row1 = Math.min(1, lastRow);
    int row2 = Math.min(2, lastRow);
    int row3 = Math.min(3, lastRow);
    int row4 = Math.min(4, lastRow);
    int row5 = Math.min(5, lastRow);
    int row6 = Math.min(6, lastRow);
    int row7 = Math.min(7, lastRow);
    var zero = FloatVector.zero(FLOATS);
    var c00 = accumulate ? fromArray(FLOATS, c.data, cAt) : zero;
    var c10 = accumulate ? fromArray(FLOATS, c.data, cAt + row1 * c.stride) : zero;
    var c20 = accumulate ? fromArray(FLOATS, c.data, cAt + row2 * c.stride) : zero;
    var c30 = accumulate ? fromArray(FLOATS, c.data, cAt + row3 * c.stride) : zero;
    var c40 = accumulate ? fromArray(FLOATS, c.data, cAt + row4 * c.stride) : zero;
    var c50 = accumulate ? fromArray(FLOATS, c.data, cAt + row5 * c.stride) : zero;
    var c60 = accumulate ? fromArray(FLOATS, c.data, cAt + row6 * c.stride) : zero;
    var c70 = accumulate ? fromArray(FLOATS, c.data, cAt + row7 * c.stride) : zero;
    for (int p = aAt, q = bAt, end = bAt + depth * b.stride;
        q != end;
        p += aDepthStep, q += b.stride) {
      var b0 = fromArray(FLOATS, b.data, q);
      var a0 = broadcast(FLOATS, a[p]);
      c00 = a0.fma(b0, c00);
      var a1 = broadcast(FLOATS, a[p + row1 * aRowStep]);
      c10 = a1.fma(b0, c10);
      var a2 = broadcast(FLOATS, a[p + row2 * aRowStep]);
      c20 = a2.fma(b0, c20);
      var a3 = broadcast(FLOATS, a[p + row3 * aRowStep]);
      c30 = a3.fma(b0, c30);
      var a4 = broadcast(FLOATS, a[p + row4 * aRowStep]);
      c40 = a4.fma(b0, c40);
      var a5 = broadcast(FLOATS, a[p + row5 * aRowStep]);
      c50 = a5.fma(b0, c50);
      var a6 = broadcast(FLOATS, a[p + row6 * aRowStep]);
      c60 = a6.fma(b0, c60);
      var a7 = broadcast(FLOATS, a[p + row7 * aRowStep]);
      c70 = a7.fma(b0, c70);
    }
    c00.intoArray(c.data, cAt);
    c10.intoArray(c.data, cAt + row1 * c.stride);
    c20.intoArray(c.data, cAt + row2 * c.stride);
    c30.intoArray(c.data, cAt + row3 * c.stride);
    c40.intoArray(c.data, cAt + row4 * c.stride);
    c50.intoArray(c.data, cAt + row5 * c.stride);
    c60.intoArray(c.data, cAt + row6 * c.stride);
    c70.intoArray(c.data, cAt + row7 * c.stride);
  }
}
