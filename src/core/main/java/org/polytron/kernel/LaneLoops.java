package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.polytron.kernel.LaneLayer.ROWS;
import static org.polytron.kernel.Matrix.BLOCK;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.LANES;

/**
 * The vector loops of a {@link LaneLayer}. Its arrays have a line of {@link LaneLayer#ROWS} floats
 * for each neuron. Since that stride is a constant, the compiler checks the bounds of a whole tile
 * at once. {@code lanes} is how much of each line is in use, in whole pairs of vectors.
 */
final class LaneLoops {
  private LaneLoops() {}

  /**
   * For each neuron n and the columns j of two vectors: c[n,j] = one chain of a[n,k] b[k,j], over
   * k, that starts at the seed. The seed is read at c's place, or at its own start if the mask is
   * 0. It takes four neurons at a time: with six, the compiler puts a sum on the stack.
   */
  static void twoVectors(
      float[] a,
      int aAt,
      float[] b,
      int bAt,
      int bStride,
      int depth,
      float[] seed,
      int seedMask,
      float[] c,
      int cAt,
      int neurons) {
    for (int n = 0, last = neurons * ROWS; n != last; n += 4 * ROWS) {
      int at = cAt + n;
      int seedAt = at & seedMask;
      var c00 = fromArray(FLOATS, seed, seedAt);
      var c01 = fromArray(FLOATS, seed, seedAt + LANES);
      var c10 = fromArray(FLOATS, seed, seedAt + ROWS);
      var c11 = fromArray(FLOATS, seed, seedAt + ROWS + LANES);
      var c20 = fromArray(FLOATS, seed, seedAt + 2 * ROWS);
      var c21 = fromArray(FLOATS, seed, seedAt + 2 * ROWS + LANES);
      var c30 = fromArray(FLOATS, seed, seedAt + 3 * ROWS);
      var c31 = fromArray(FLOATS, seed, seedAt + 3 * ROWS + LANES);
      for (int p = aAt + n, q = bAt, end = bAt + depth * bStride; q != end; p++, q += bStride) {
        var b0 = fromArray(FLOATS, b, q);
        var b1 = fromArray(FLOATS, b, q + LANES);
        var a0 = broadcast(FLOATS, a[p]);
        c00 = a0.fma(b0, c00);
        c01 = a0.fma(b1, c01);
        var a1 = broadcast(FLOATS, a[p + ROWS]);
        c10 = a1.fma(b0, c10);
        c11 = a1.fma(b1, c11);
        var a2 = broadcast(FLOATS, a[p + 2 * ROWS]);
        c20 = a2.fma(b0, c20);
        c21 = a2.fma(b1, c21);
        var a3 = broadcast(FLOATS, a[p + 3 * ROWS]);
        c30 = a3.fma(b0, c30);
        c31 = a3.fma(b1, c31);
      }
      c00.intoArray(c, at);
      c01.intoArray(c, at + LANES);
      c10.intoArray(c, at + ROWS);
      c11.intoArray(c, at + ROWS + LANES);
      c20.intoArray(c, at + 2 * ROWS);
      c21.intoArray(c, at + 2 * ROWS + LANES);
      c30.intoArray(c, at + 3 * ROWS);
      c31.intoArray(c, at + 3 * ROWS + LANES);
    }
  }

  /** The same for one vector, and twelve neurons at a time. */
  static void oneVector(
      float[] a,
      int aAt,
      float[] b,
      int bAt,
      int bStride,
      int depth,
      float[] seed,
      int seedMask,
      float[] c,
      int cAt,
      int neurons) {
    for (int n = 0, last = neurons * ROWS; n != last; n += 12 * ROWS) {
      int at = cAt + n;
      int seedAt = at & seedMask;
      var c0 = fromArray(FLOATS, seed, seedAt);
      var c1 = fromArray(FLOATS, seed, seedAt + ROWS);
      var c2 = fromArray(FLOATS, seed, seedAt + 2 * ROWS);
      var c3 = fromArray(FLOATS, seed, seedAt + 3 * ROWS);
      var c4 = fromArray(FLOATS, seed, seedAt + 4 * ROWS);
      var c5 = fromArray(FLOATS, seed, seedAt + 5 * ROWS);
      var c6 = fromArray(FLOATS, seed, seedAt + 6 * ROWS);
      var c7 = fromArray(FLOATS, seed, seedAt + 7 * ROWS);
      var c8 = fromArray(FLOATS, seed, seedAt + 8 * ROWS);
      var c9 = fromArray(FLOATS, seed, seedAt + 9 * ROWS);
      var c10 = fromArray(FLOATS, seed, seedAt + 10 * ROWS);
      var c11 = fromArray(FLOATS, seed, seedAt + 11 * ROWS);
      for (int p = aAt + n, q = bAt, end = bAt + depth * bStride; q != end; p++, q += bStride) {
        var b0 = fromArray(FLOATS, b, q);
        c0 = broadcast(FLOATS, a[p]).fma(b0, c0);
        c1 = broadcast(FLOATS, a[p + ROWS]).fma(b0, c1);
        c2 = broadcast(FLOATS, a[p + 2 * ROWS]).fma(b0, c2);
        c3 = broadcast(FLOATS, a[p + 3 * ROWS]).fma(b0, c3);
        c4 = broadcast(FLOATS, a[p + 4 * ROWS]).fma(b0, c4);
        c5 = broadcast(FLOATS, a[p + 5 * ROWS]).fma(b0, c5);
        c6 = broadcast(FLOATS, a[p + 6 * ROWS]).fma(b0, c6);
        c7 = broadcast(FLOATS, a[p + 7 * ROWS]).fma(b0, c7);
        c8 = broadcast(FLOATS, a[p + 8 * ROWS]).fma(b0, c8);
        c9 = broadcast(FLOATS, a[p + 9 * ROWS]).fma(b0, c9);
        c10 = broadcast(FLOATS, a[p + 10 * ROWS]).fma(b0, c10);
        c11 = broadcast(FLOATS, a[p + 11 * ROWS]).fma(b0, c11);
      }
      c0.intoArray(c, at);
      c1.intoArray(c, at + ROWS);
      c2.intoArray(c, at + 2 * ROWS);
      c3.intoArray(c, at + 3 * ROWS);
      c4.intoArray(c, at + 4 * ROWS);
      c5.intoArray(c, at + 5 * ROWS);
      c6.intoArray(c, at + 6 * ROWS);
      c7.intoArray(c, at + 7 * ROWS);
      c8.intoArray(c, at + 8 * ROWS);
      c9.intoArray(c, at + 9 * ROWS);
      c10.intoArray(c, at + 10 * ROWS);
      c11.intoArray(c, at + 11 * ROWS);
    }
  }

  /** Takes each row's maximum from its scores. A NaN stays one. */
  static void subtractMaxima(float[] z, int from, int neurons, int lanes) {
    for (int lane = from; lane != from + lanes; lane += 2 * LANES) {
      int end = lane + neurons * ROWS;
      var max0 = broadcast(FLOATS, Float.NEGATIVE_INFINITY);
      var max1 = max0;
      for (int at = lane; at != end; at += ROWS) {
        var z0 = fromArray(FLOATS, z, at);
        var z1 = fromArray(FLOATS, z, at + LANES);
        max0 = z0.blend(max0, z0.lt(max0));
        max1 = z1.blend(max1, z1.lt(max1));
      }
      for (int at = lane; at != end; at += ROWS) {
        fromArray(FLOATS, z, at).sub(max0).intoArray(z, at);
        fromArray(FLOATS, z, at + LANES).sub(max1).intoArray(z, at + LANES);
      }
    }
  }

  /** The sums of {@link Backend#partialSums}, in 32 lines. */
  static void partialSums(
      float[] owners, float[] classes, float[] exps, int from, int lanes, float[] sums) {
    var zero = broadcast(FLOATS, 0f);
    for (int lane = 0; lane != lanes; lane += 2 * LANES) {
      var class0 = fromArray(FLOATS, classes, lane);
      var class1 = fromArray(FLOATS, classes, lane + LANES);
      for (int part = 0; part != BLOCK; part++) {
        var own0 = zero;
        var own1 = zero;
        var other0 = zero;
        var other1 = zero;
        int end = part + ((owners.length - part + BLOCK - 1) & -BLOCK);
        for (int n = part, at = from + part * ROWS + lane;
            n != end;
            n += BLOCK, at += BLOCK * ROWS) {
          var owner = broadcast(FLOATS, owners[n]);
          var exp0 = fromArray(FLOATS, exps, at);
          var exp1 = fromArray(FLOATS, exps, at + LANES);
          var owned0 = owner.eq(class0);
          var owned1 = owner.eq(class1);
          own0 = zero.blend(exp0, owned0).add(own0);
          own1 = zero.blend(exp1, owned1).add(own1);
          other0 = exp0.blend(zero, owned0).add(other0);
          other1 = exp1.blend(zero, owned1).add(other1);
        }
        int at = part * ROWS + lane;
        own0.intoArray(sums, at);
        own1.intoArray(sums, at + LANES);
        other0.intoArray(sums, at + BLOCK * ROWS);
        other1.intoArray(sums, at + BLOCK * ROWS + LANES);
      }
    }
  }

  /**
   * Adds up each 16 lines of partial sums into their first, in the order of {@link
   * Elementary#sumOfBlock}.
   */
  static void addUp(float[] sums, int lanes) {
    for (int step = ROWS; step != BLOCK * ROWS; step *= 4) {
      for (int first = 0; first != 2 * BLOCK * ROWS; first += 4 * step) {
        for (int at = first; at != first + lanes; at += LANES) {
          var low = fromArray(FLOATS, sums, at).add(fromArray(FLOATS, sums, at + step));
          var high =
              fromArray(FLOATS, sums, at + 2 * step).add(fromArray(FLOATS, sums, at + 3 * step));
          low.add(high).intoArray(sums, at);
        }
      }
    }
  }

  /**
   * Turns the exponentials into each row's factor times y - t, and writes its odds against its
   * class. The arithmetic is {@link ClassSoftmax}'s for a row that is not far behind.
   */
  static void rescale(
      float[] owners,
      float[] classes,
      float[] sums,
      float[] factors,
      float[] odds,
      float[] exps,
      int from,
      int lanes) {
    var flush = broadcast(FLOATS, Backend.FLUSH);
    for (int lane = 0; lane != lanes; lane += LANES) {
      var ownSum = fromArray(FLOATS, sums, lane);
      var otherSum = fromArray(FLOATS, sums, BLOCK * ROWS + lane);
      var against = otherSum.div(ownSum);
      var share = broadcast(FLOATS, 1f).div(ownSum.add(otherSum));
      var factor = fromArray(FLOATS, factors, lane);
      var ownFactor = against.neg().mul(share).mul(factor);
      var otherFactor = share.mul(factor);
      var own = fromArray(FLOATS, classes, lane);
      against.intoArray(odds, lane);
      for (int n = 0, at = from + lane; n != owners.length; n++, at += ROWS) {
        var scale = otherFactor.blend(ownFactor, broadcast(FLOATS, owners[n]).eq(own));
        fromArray(FLOATS, exps, at).fma(scale, flush).sub(flush).intoArray(exps, at);
      }
    }
  }
}
