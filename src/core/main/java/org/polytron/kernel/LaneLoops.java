package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static org.polytron.kernel.LaneLayer.ROWS;
import static org.polytron.kernel.Matrix.BLOCK;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.INTS;

import jdk.incubator.vector.IntVector;
import org.polytron.internal.math.Elementary;

/**
 * The vector loops of a {@link LaneLayer}. Its arrays have a line of {@link LaneLayer#ROWS} floats
 * for each neuron. Since that stride is a constant, the compiler checks the bounds of a whole tile
 * at once. Each call takes one vector of each line.
 */
final class LaneLoops {
  private LaneLoops() {}

  /**
   * For each neuron n, twelve at a time, and the columns j of one vector: c[n,j] = one chain of
   * a[n,k] b[k,j], over k, that starts at the seed. The seed is read at c's place, or at its own
   * start if the mask is 0.
   */
  static void multiply(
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

  /**
   * Turns each row's scores into {@link Elementary#exp} of the sharpness times their gap to its
   * maximum. As integers, floats above 0 are in their order and those below in reverse. A NaN need
   * not win, since it spoils the sums anyway. The polynomial is written out as in {@link
   * SoftmaxLoops}, because no vector may cross a call.
   */
  static void exponentiate(float[] z, int from, int neurons, float sharpness) {
    int end = from + neurons * ROWS;
    var highest = IntVector.broadcast(INTS, Integer.MIN_VALUE);
    var lowest = IntVector.broadcast(INTS, Integer.MAX_VALUE);
    for (int at = from; at != end; at += ROWS) {
      var bits = fromArray(FLOATS, z, at).reinterpretAsInts();
      highest = bits.lanewise(MAX, highest);
      lowest = bits.lanewise(MIN, lowest);
    }
    var none = IntVector.broadcast(INTS, 0);
    var top = none.add(highest);
    var max = top.blend(lowest, top.lt(none)).reinterpretAsFloats();
    var zero = broadcast(FLOATS, 0f);
    var rounder = broadcast(FLOATS, Elementary.ROUNDER);
    for (int at = from; at != end; at += ROWS) {
      var x = fromArray(FLOATS, z, at).sub(max).mul(broadcast(FLOATS, sharpness));
      var rounded = x.fma(broadcast(FLOATS, Elementary.LOG2_E), rounder);
      var r = rounded.sub(rounder).fma(broadcast(FLOATS, -Elementary.LN_2), x);
      var p = r.fma(broadcast(FLOATS, Elementary.EXP_C5), broadcast(FLOATS, Elementary.EXP_C4));
      p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C3));
      p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C2));
      p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C1));
      p = p.fma(r, broadcast(FLOATS, 1f));
      var bits = p.reinterpretAsInts().add(rounded.reinterpretAsInts().lanewise(LSHL, 23));
      var exp =
          bits.reinterpretAsFloats().blend(zero, x.lt(broadcast(FLOATS, Elementary.EXP_FLOOR)));
      exp.intoArray(z, at);
    }
  }

  /**
   * The sums of {@link Backend#exponentiate}, added up: inside each row's class, and a line further
   * outside. The neurons are in whole fours.
   */
  static void addUp(
      float[] owners, float[] rowClasses, int lane, float[] exps, int from, float[] sums) {
    var zero = broadcast(FLOATS, 0f);
    var classes = fromArray(FLOATS, rowClasses, lane);
    for (int first = 0; first != BLOCK; first += 4) {
      var own0 = zero;
      var other0 = zero;
      var own1 = zero;
      var other1 = zero;
      var own2 = zero;
      var other2 = zero;
      var own3 = zero;
      var other3 = zero;
      int end = first + Matrix.padded(owners.length - first);
      for (int n = first, at = from + first * ROWS; n != end; n += BLOCK, at += BLOCK * ROWS) {
        var exp0 = fromArray(FLOATS, exps, at);
        var owned0 = broadcast(FLOATS, owners[n]).eq(classes);
        own0 = zero.blend(exp0, owned0).add(own0);
        other0 = exp0.blend(zero, owned0).add(other0);
        var exp1 = fromArray(FLOATS, exps, at + ROWS);
        var owned1 = broadcast(FLOATS, owners[n + 1]).eq(classes);
        own1 = zero.blend(exp1, owned1).add(own1);
        other1 = exp1.blend(zero, owned1).add(other1);
        var exp2 = fromArray(FLOATS, exps, at + 2 * ROWS);
        var owned2 = broadcast(FLOATS, owners[n + 2]).eq(classes);
        own2 = zero.blend(exp2, owned2).add(own2);
        other2 = exp2.blend(zero, owned2).add(other2);
        var exp3 = fromArray(FLOATS, exps, at + 3 * ROWS);
        var owned3 = broadcast(FLOATS, owners[n + 3]).eq(classes);
        own3 = zero.blend(exp3, owned3).add(own3);
        other3 = exp3.blend(zero, owned3).add(other3);
      }
      zero.add(own0)
          .add(own1)
          .add(zero.add(own2).add(own3))
          .intoArray(sums, first / 2 * ROWS + lane);
      zero.add(other0)
          .add(other1)
          .add(zero.add(other2).add(other3))
          .intoArray(sums, first / 2 * ROWS + ROWS + lane);
    }
    for (int at = lane; at != lane + 2 * ROWS; at += ROWS) {
      var low = fromArray(FLOATS, sums, at).add(fromArray(FLOATS, sums, at + 2 * ROWS));
      var high = fromArray(FLOATS, sums, at + 4 * ROWS).add(fromArray(FLOATS, sums, at + 6 * ROWS));
      low.add(high).intoArray(sums, at);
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
      int lane,
      float[] exps,
      int from) {
    var flush = broadcast(FLOATS, Backend.FLUSH);
    var ownSum = fromArray(FLOATS, sums, lane);
    var otherSum = fromArray(FLOATS, sums, ROWS + lane);
    var against = otherSum.div(ownSum);
    var share = broadcast(FLOATS, 1f).div(ownSum.add(otherSum));
    var factor = fromArray(FLOATS, factors, lane);
    var ownFactor = against.neg().mul(share).mul(factor);
    var otherFactor = share.mul(factor);
    var own = fromArray(FLOATS, classes, lane);
    against.intoArray(odds, lane);
    for (int n = 0, at = from; n != owners.length; n++, at += ROWS) {
      var scale = otherFactor.blend(ownFactor, broadcast(FLOATS, owners[n]).eq(own));
      fromArray(FLOATS, exps, at).fma(scale, flush).sub(flush).intoArray(exps, at);
    }
  }
}
