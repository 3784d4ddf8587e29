package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.polytron.kernel.Matrix.BLOCK;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.INTS;
import static org.polytron.kernel.VectorBackend.LANES;

import jdk.incubator.vector.IntVector;

/**
 * One row of each {@link Backend} primitive that surrounds a layer's products: activations, running
 * sums and Adam. Rows are short, so the loops end on an offset: the compiler would split a counted
 * loop in three and unroll it, which takes longer both to compile and to run.
 */
final class LayerLoops {
  private LayerLoops() {}

  static void adam(
      Adam adam,
      float step,
      float keep,
      float factor,
      float[] g,
      int gAt,
      float[] w,
      float[] m,
      float[] v,
      int at,
      int width) {
    var flush = broadcast(FLOATS, Backend.FLUSH);
    var decayFlush = broadcast(FLOATS, keep == 1 ? 0 : Backend.DECAY_FLUSH);
    var floor = broadcast(FLOATS, adam.epsilon() * adam.epsilon());
    var beta1 = broadcast(FLOATS, adam.beta1());
    var beta2 = broadcast(FLOATS, adam.beta2());
    var rest1 = broadcast(FLOATS, 1 - adam.beta1());
    var rest2 = broadcast(FLOATS, 1 - adam.beta2());
    var descent = broadcast(FLOATS, -step);
    var keeping = broadcast(FLOATS, keep);
    var factors = broadcast(FLOATS, factor);
    for (int p = at, q = gAt, end = at + width; p != end; p += LANES, q += LANES) {
      var gradient = fromArray(FLOATS, g, q).mul(factors);
      var mean = fromArray(FLOATS, m, p).fma(beta1, gradient.fma(rest1, flush)).sub(flush);
      var square = fromArray(FLOATS, v, p).fma(beta2, gradient.fma(gradient, floor).mul(rest2));
      var kept = fromArray(FLOATS, w, p).fma(keeping, decayFlush).sub(decayFlush);
      mean.intoArray(m, p);
      square.intoArray(v, p);
      mean.div(square.sqrt()).fma(descent, kept).intoArray(w, p);
    }
  }

  static void relu(
      float[] z, int zAt, float[] h, int at, int width, int key, int dropBelow, float factor) {
    var steps = IntVector.fromArray(INTS, VectorBackend.HASH_STEPS, 0);
    var zero = broadcast(FLOATS, 0f);
    for (int j = 0; j != width; j += LANES) {
      var hash = steps.add(key + j * Backend.HASH_STEP);
      var level =
          hash.lanewise(XOR, hash.lanewise(LSHR, 16)).mul(Backend.HASH_FIRST).lanewise(LSHR, 24);
      var kept = IntVector.broadcast(INTS, dropBelow - 1).sub(level).lanewise(ASHR, 31);
      var score = fromArray(FLOATS, z, zAt + j);
      var active = score.mul(broadcast(FLOATS, factor)).blend(zero, score.lt(zero));
      active.reinterpretAsInts().and(kept).reinterpretAsFloats().intoArray(h, at + j);
    }
  }

  static void reluGradient(float[] h, int hAt, float[] delta, int at, int width, float factor) {
    var zero = broadcast(FLOATS, 0f);
    for (int j = 0; j != width; j += LANES) {
      var scaled = fromArray(FLOATS, delta, at + j).mul(broadcast(FLOATS, factor));
      zero.blend(scaled, zero.lt(fromArray(FLOATS, h, hAt + j))).intoArray(delta, at + j);
    }
  }

  static void runningSum(
      RowKernels.Ramps ramps, int k, float own, float shared, Matrix p, Matrix t) {
    // A run starts from zeros: those of the bias row, which is finite, times 0.
    int biasAt = t.offset(ramps.size());
    int beforeAt = ramps.continues()[k] ? t.offset(k - 1) : biasAt;
    int slopeAt = p.offset(ramps.slopes()[k]);
    int ownAt = p.offset(k);
    int at = t.offset(k);
    var carry = broadcast(FLOATS, ramps.continues()[k] ? 1f : 0f);
    var zero = broadcast(FLOATS, 0f);
    var mean = broadcast(FLOATS, -ramps.means()[k]);
    for (int j = 0; j != t.width; j += LANES) {
      var before = fromArray(FLOATS, t.data, beforeAt + j).fma(carry, zero);
      var sloped = fromArray(FLOATS, p.data, slopeAt + j).fma(broadcast(FLOATS, shared), before);
      var sum = fromArray(FLOATS, p.data, ownAt + j).fma(broadcast(FLOATS, own), sloped);
      sum.intoArray(t.data, at + j);
      sum.fma(mean, fromArray(FLOATS, t.data, biasAt + j)).intoArray(t.data, biasAt + j);
    }
  }

  static void sumBack(RowKernels.Ramps ramps, int k, Matrix g, Matrix e) {
    int biasAt = g.offset(ramps.size());
    int gAt = g.offset(k);
    int at = e.offset(k);
    int afterAt = e.offset(k + 1);
    int slopeAt = e.offset(ramps.slopes()[k]);
    var carry = broadcast(FLOATS, k + 1 < ramps.size() && ramps.continues()[k + 1] ? 1f : 0f);
    var mean = broadcast(FLOATS, -ramps.means()[k]);
    var span = broadcast(FLOATS, ramps.spans()[k]);
    var zero = broadcast(FLOATS, 0f);
    for (int j = 0; j != g.width; j += LANES) {
      var centred =
          fromArray(FLOATS, g.data, biasAt + j).fma(mean, fromArray(FLOATS, g.data, gAt + j));
      var sum = fromArray(FLOATS, e.data, afterAt + j).fma(carry, centred);
      sum.intoArray(e.data, at + j);
      sum.fma(span, fromArray(FLOATS, e.data, slopeAt + j)).intoArray(e.data, slopeAt + j);
      zero.intoArray(g.data, gAt + j);
    }
  }

  static void partialDots(float[] a, int aAt, float[] b, int bAt, int width, float[] sums, int at) {
    for (int lane = 0; lane != BLOCK; lane += LANES) {
      var sum = broadcast(FLOATS, 0f);
      for (int j = lane, end = lane + width; j != end; j += BLOCK) {
        sum = fromArray(FLOATS, a, aAt + j).fma(fromArray(FLOATS, b, bAt + j), sum);
      }
      sum.intoArray(sums, at + lane);
    }
  }
}
