package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.polytron.kernel.Matrix.BLOCK;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.INTS;
import static org.polytron.kernel.VectorBackend.LANES;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;
import org.polytron.internal.math.Elementary;

/**
 * The stages of the class-softmax, as {@link Backend} defines them. Each takes a group of rows,
 * since a narrow row costs less than a call, and leaves out any vector that holds only padding. The
 * loops end on an offset, as those of {@link LayerLoops} do.
 */
final class SoftmaxLoops {
  private static final int NEGATIVE_NANS = (1 << 23) - 1;

  private static final VectorShuffle<Float> NEIGHBOUR =
      VectorShuffle.fromOp(FLOATS, lane -> lane ^ 1);
  private static final VectorShuffle<Float> NEXT_PAIR =
      VectorShuffle.fromOp(FLOATS, lane -> lane ^ 2);
  private static final VectorMask<Float> ODD = VectorMask.fromLong(FLOATS, 0xaaaa);

  private SoftmaxLoops() {}

  static int inWholeVectors(int columns) {
    return (columns + LANES - 1) & -LANES;
  }

  /**
   * Compares integers that sort as the floats do: x86 needs six instructions for a float maximum.
   * The NaNs that would sort below -infinity wrap round to the top, so that any NaN wins.
   */
  static void load(Matrix z, int row, int count, Slots slots) {
    float[] scores = z.data;
    float[] data = slots.data;
    int width = inWholeVectors(z.columns());
    for (int at = z.offset(row), slot = slots.start, last = slots.at(count);
        slot != last;
        at += z.stride, slot += slots.stride) {
      var best = IntVector.broadcast(INTS, Integer.MIN_VALUE);
      for (int j = 0; j != width; j += LANES) {
        var score =
            fromArray(FLOATS, scores, at + j).add(fromArray(FLOATS, data, slots.paddingAt + j));
        score.intoArray(data, slot + Slots.VALUES + j);
        var bits = score.reinterpretAsInts();
        var keys = bits.lanewise(XOR, bits.lanewise(ASHR, 31).lanewise(LSHR, 1)).sub(NEGATIVE_NANS);
        best = keys.lanewise(MAX, best);
      }
      int key = best.reduceLanes(MAX) + NEGATIVE_NANS;
      data[slot + Slots.MAXIMUM] = Float.intBitsToFloat(key ^ ((key >> 31) >>> 1));
    }
  }

  /**
   * The exponential is {@link Elementary#exp}, operation for operation. Narrow machines take a
   * block's lanes in several passes, which keeps the 16 sums the same.
   */
  static void exponentiate(Slots slots, int count, float sharpness) {
    float[] data = slots.data;
    var zero = broadcast(FLOATS, 0f);
    var rounder = broadcast(FLOATS, Elementary.ROUNDER);
    for (int lane = 0, neurons = slots.layout.neurons();
        lane != Math.min(BLOCK, inWholeVectors(neurons));
        lane += LANES) {
      int first = slots.ownersAt + lane;
      int end = first + Matrix.padded(neurons - lane);
      for (int slot = slots.start, last = slots.at(count); slot != last; slot += slots.stride) {
        var max = broadcast(FLOATS, data[slot + Slots.MAXIMUM]);
        var own = broadcast(FLOATS, data[slot + Slots.OWN]);
        var ownSum = zero;
        var otherSum = zero;
        for (int j = first, at = slot + Slots.VALUES + lane; j != end; j += BLOCK, at += BLOCK) {
          var x = fromArray(FLOATS, data, at).sub(max).mul(broadcast(FLOATS, sharpness));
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
          exp.intoArray(data, at);
          var owned = fromArray(FLOATS, data, j).eq(own);
          ownSum = zero.blend(exp, owned).add(ownSum);
          otherSum = exp.blend(zero, owned).add(otherSum);
        }
        // Pairs inside the class end up in the even lanes, and those outside it in the odd ones.
        var inside = zero.add(ownSum);
        var outside = zero.add(otherSum);
        var pairs = outside.blend(inside, ODD).rearrange(NEIGHBOUR).add(inside.blend(outside, ODD));
        pairs.rearrange(NEXT_PAIR).add(pairs).intoArray(data, slot + Slots.SUMS + lane);
      }
    }
  }

  static void rescale(Slots slots, int count, Matrix z, int row) {
    float[] data = slots.data;
    float[] out = z.data;
    int width = inWholeVectors(z.columns());
    var flush = broadcast(FLOATS, Backend.FLUSH);
    for (int outAt = z.offset(row), slot = slots.start, last = slots.at(count);
        slot != last;
        outAt += z.stride, slot += slots.stride) {
      var own = broadcast(FLOATS, data[slot + Slots.OWN]);
      var ownFactor = broadcast(FLOATS, data[slot + Slots.OWN_FACTOR]);
      var otherFactor = broadcast(FLOATS, data[slot + Slots.OTHER_FACTOR]);
      // A mask and not a branch: one that is never taken at first would make the compiler start
      // again.
      for (int j = 0, end = width & ~(Float.floatToRawIntBits(data[slot + Slots.OWN]) >> 31);
          j != end;
          j += LANES) {
        var factor =
            otherFactor.blend(ownFactor, fromArray(FLOATS, data, slots.ownersAt + j).eq(own));
        fromArray(FLOATS, data, slot + Slots.VALUES + j)
            .fma(factor, flush)
            .sub(flush)
            .intoArray(out, outAt + j);
      }
    }
  }

  /**
   * {@link Elementary#log1p}, operation for operation. The assertion makes it too long to be
   * inlined: inside a large caller, the compiler would give up before the last vector operations,
   * and leave them on the heap.
   */
  static void log1p(float[] values, int from, int count) {
    assert from + inWholeVectors(count) <= values.length : "no room for " + count + " at " + from;
    var one = broadcast(FLOATS, 1f);
    var two = broadcast(FLOATS, 2f);
    var rounder = broadcast(FLOATS, Elementary.ROUNDER);
    for (int at = from, end = from + inWholeVectors(count); at != end; at += LANES) {
      var x = fromArray(FLOATS, values, at);
      var n =
          x.add(one).reinterpretAsInts().sub(Elementary.SQRT_HALF_BITS).lanewise(ASHR, 23).min(126);
      var unit = IntVector.broadcast(INTS, 127).sub(n).lanewise(LSHL, 23).reinterpretAsFloats();
      var f = x.mul(unit).add(unit.sub(one));
      var s = f.div(f.add(two));
      var s2 = s.mul(s).add(broadcast(FLOATS, 0x1p-60f));
      var series = s2.mul(broadcast(FLOATS, 2f / 9)).add(broadcast(FLOATS, 2f / 7));
      series = s2.mul(series).add(broadcast(FLOATS, 2f / 5));
      series = s2.mul(series).add(broadcast(FLOATS, 2f / 3));
      // As the low bits of the rounder, n turns into a float without a conversion.
      var doublings = n.add(rounder.reinterpretAsInts()).reinterpretAsFloats().sub(rounder);
      doublings
          .mul(broadcast(FLOATS, Elementary.LN_2))
          .add(s.mul(s2.mul(series).add(two)))
          .intoArray(values, at);
    }
  }
}
