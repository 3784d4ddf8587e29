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

/**
 * The stages of the class-softmax, as {@link Backend} defines them. Each takes a group of rows,
 * since a narrow row costs less than a call, and leaves out any vector that holds only padding. The
 * loops end on an offset, as those of {@link LayerLoops} do.
 */
final class SoftmaxLoops {
  private static final int NEGATIVE_NANS = (1 << 23) - 1;

  private SoftmaxLoops() {}

  static int inWholeVectors(int columns) {
    return (columns + LANES - 1) & -LANES;
  }

  /**
   * Compares integers that sort as the floats do: x86 needs six instructions for a float maximum.
   * The NaNs that would sort below -infinity wrap round to the top, so that any NaN wins.
   */
  static void maxima(NeuronLayout layout, Matrix z, int row, int count, float[] maxima) {
    float[] padding = layout.padding;
    float[] scores = z.data;
    int width = inWholeVectors(layout.neurons());
    for (int i = 0, at = z.offset(row); i != count; i++, at += z.stride) {
      var best = IntVector.broadcast(INTS, Integer.MIN_VALUE);
      for (int j = 0; j != width; j += LANES) {
        var bits =
            fromArray(FLOATS, scores, at + j)
                .add(fromArray(FLOATS, padding, j))
                .reinterpretAsInts();
        var keys = bits.lanewise(XOR, bits.lanewise(ASHR, 31).lanewise(LSHR, 1)).sub(NEGATIVE_NANS);
        best = keys.lanewise(MAX, best);
      }
      int key = best.reduceLanes(MAX) + NEGATIVE_NANS;
      maxima[i] = Float.intBitsToFloat(key ^ ((key >> 31) >>> 1));
    }
  }

  /** Writes the scores less their row's maximum, with -infinity in the padding. */
  static void subtract(
      NeuronLayout layout, float[] maxima, Matrix z, int row, int count, Matrix gaps) {
    float[] padding = layout.padding;
    float[] scores = z.data;
    float[] out = gaps.data;
    int width = inWholeVectors(layout.neurons());
    for (int i = 0, at = z.offset(row), outAt = gaps.start;
        i != count;
        i++, at += z.stride, outAt += gaps.stride) {
      var max = broadcast(FLOATS, maxima[i]);
      for (int j = 0; j != width; j += LANES) {
        fromArray(FLOATS, scores, at + j)
            .sub(max)
            .add(fromArray(FLOATS, padding, j))
            .intoArray(out, outAt + j);
      }
    }
  }

  /**
   * In place, {@link Elementary#exp} of a factor times each value in rows that lie {@code stride}
   * apart.
   */
  static void exp(float[] values, int from, int rows, int columns, int stride, float factor) {
    int width = inWholeVectors(columns);
    int run = width == stride ? rows * stride : width;
    var zero = broadcast(FLOATS, 0f); // Here, Java 17 may put FloatVector.zero on the heap.
    var rounder = broadcast(FLOATS, Elementary.ROUNDER);
    for (int first = from, last = from + rows * stride;
        first != last;
        first += Math.max(run, stride)) {
      for (int at = first, end = first + run; at != end; at += LANES) {
        var x = fromArray(FLOATS, values, at).mul(broadcast(FLOATS, factor));
        var rounded = x.fma(broadcast(FLOATS, Elementary.LOG2_E), rounder);
        var r = rounded.sub(rounder).fma(broadcast(FLOATS, -Elementary.LN_2), x);
        var p = r.fma(broadcast(FLOATS, Elementary.EXP_C5), broadcast(FLOATS, Elementary.EXP_C4));
        p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C3));
        p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C2));
        p = p.fma(r, broadcast(FLOATS, Elementary.EXP_C1));
        p = p.fma(r, broadcast(FLOATS, 1f));
        var bits = p.reinterpretAsInts().add(rounded.reinterpretAsInts().lanewise(LSHL, 23));
        bits.reinterpretAsFloats()
            .blend(zero, x.lt(broadcast(FLOATS, Elementary.EXP_FLOOR)))
            .intoArray(values, at);
      }
    }
  }

  /** Narrow machines take a block's lanes in several passes, which keeps the 16 sums the same. */
  static void partialSums(NeuronLayout layout, int[] owns, Matrix exps, int count, float[] sums) {
    float[] owners = layout.owners;
    float[] values = exps.data;
    var zero = broadcast(FLOATS, 0f);
    for (int lane = 0; lane != BLOCK; lane += LANES) {
      int end = lane + owners.length;
      for (int i = 0, at = exps.start; i != count; i++, at += exps.stride) {
        var own = broadcast(FLOATS, (float) owns[i]);
        var ownSum = zero;
        var otherSum = zero;
        for (int j = lane; j != end; j += BLOCK) {
          var exp = fromArray(FLOATS, values, at + j);
          var owned = fromArray(FLOATS, owners, j).eq(own);
          ownSum = zero.blend(exp, owned).add(ownSum);
          otherSum = exp.blend(zero, owned).add(otherSum);
        }
        ownSum.intoArray(sums, 2 * BLOCK * i + lane);
        otherSum.intoArray(sums, 2 * BLOCK * i + BLOCK + lane);
      }
    }
  }

  static void rescale(
      NeuronLayout layout, int[] owns, float[] factors, Matrix exps, int count, Matrix z, int row) {
    float[] owners = layout.owners;
    float[] values = exps.data;
    float[] out = z.data;
    int width = inWholeVectors(layout.neurons());
    var flush = broadcast(FLOATS, Backend.FLUSH);
    for (int i = 0, at = exps.start, outAt = z.offset(row);
        i != count;
        i++, at += exps.stride, outAt += z.stride) {
      var own = broadcast(FLOATS, (float) owns[i]);
      var ownFactor = broadcast(FLOATS, factors[2 * i]);
      var otherFactor = broadcast(FLOATS, factors[2 * i + 1]);
      // A mask and not a branch: one that is never taken at first would make the compiler start
      // again.
      for (int j = 0, end = width & ~(owns[i] >> 31); j != end; j += LANES) {
        var factor = otherFactor.blend(ownFactor, fromArray(FLOATS, owners, j).eq(own));
        fromArray(FLOATS, values, at + j).fma(factor, flush).sub(flush).intoArray(out, outAt + j);
      }
    }
  }

  /** {@link Elementary#log1p}, operation for operation. */
  static void log1p(float[] values, int from, int count) {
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
