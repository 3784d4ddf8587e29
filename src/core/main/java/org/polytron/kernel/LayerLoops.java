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
 * The {@link Backend} primitives that surround a layer's products: activations, running sums and
 * optimisers. Rows are short, so the loops end on an offset: the compiler would split a counted
 * loop in three and unroll it, which takes longer both to compile and to run.
 */
final class LayerLoops {
  private LayerLoops() {}

  static void adam(
      Adam adam,
      float step,
      float keep,
      float keepFlush,
      float[] factors,
      int factorAt,
      Matrix g,
      int gRow,
      Matrix w,
      float[] m,
      float[] v,
      int row,
      int count) {
    var flush = broadcast(FLOATS, Backend.FLUSH);
    var decayFlush = broadcast(FLOATS, keepFlush);
    var floor = broadcast(FLOATS, adam.epsilon() * adam.epsilon());
    var beta1 = broadcast(FLOATS, adam.beta1());
    var beta2 = broadcast(FLOATS, adam.beta2());
    var rest1 = broadcast(FLOATS, 1 - adam.beta1());
    var rest2 = broadcast(FLOATS, 1 - adam.beta2());
    var descent = broadcast(FLOATS, -step);
    var keeping = broadcast(FLOATS, keep);
    for (int i = 0, at = w.offset(row), gAt = g.offset(gRow);
        i != count;
        i++, at += w.stride, gAt += g.stride) {
      var factor = broadcast(FLOATS, factors[factorAt + i]);
      for (int p = at, q = gAt, end = at + w.width; p != end; p += LANES, q += LANES) {
        var gradient = fromArray(FLOATS, g.data, q).mul(factor);
        var mean = fromArray(FLOATS, m, p).fma(beta1, gradient.fma(rest1, flush)).sub(flush);
        var square = fromArray(FLOATS, v, p).fma(beta2, gradient.fma(gradient, floor).mul(rest2));
        var kept = fromArray(FLOATS, w.data, p).fma(keeping, decayFlush).sub(decayFlush);
        mean.intoArray(m, p);
        square.intoArray(v, p);
        mean.div(square.sqrt()).fma(descent, kept).intoArray(w.data, p);
      }
    }
  }

  static void relu(Matrix z, Matrix h, int rows, int key, int dropBelow, float factor) {
    var steps = IntVector.fromArray(INTS, RowLoops.HASH_STEPS, 0);
    var zero = broadcast(FLOATS, 0f);
    for (int r = 0, zAt = z.start, at = h.start; r != rows; r++, zAt += z.stride, at += h.stride) {
      for (int j = 0; j != z.width; j += LANES) {
        var hash = steps.add(key + (r * z.width + j) * Backend.HASH_STEP);
        var level =
            hash.lanewise(XOR, hash.lanewise(LSHR, 16)).mul(Backend.HASH_FIRST).lanewise(LSHR, 24);
        var kept = IntVector.broadcast(INTS, dropBelow - 1).sub(level).lanewise(ASHR, 31);
        var score = fromArray(FLOATS, z.data, zAt + j);
        var active = score.mul(broadcast(FLOATS, factor)).blend(zero, score.lt(zero));
        active.reinterpretAsInts().and(kept).reinterpretAsFloats().intoArray(h.data, at + j);
      }
    }
  }

  static void reluGradient(Matrix h, Matrix delta, int rows, float factor) {
    var zero = broadcast(FLOATS, 0f);
    for (int r = 0, hAt = h.start, at = delta.start;
        r != rows;
        r++, hAt += h.stride, at += delta.stride) {
      for (int j = 0; j != delta.width; j += LANES) {
        var scaled = fromArray(FLOATS, delta.data, at + j).mul(broadcast(FLOATS, factor));
        zero.blend(scaled, zero.lt(fromArray(FLOATS, h.data, hAt + j)))
            .intoArray(delta.data, at + j);
      }
    }
  }

  static void gate(
      Matrix z, Matrix h, int rows, int from, int to, int key, int dropBelow, float factor) {
    var steps = IntVector.fromArray(INTS, RowLoops.HASH_STEPS, 0);
    var zero = broadcast(FLOATS, 0f);
    int units = z.columns() / 2;
    for (int r = 0, zAt = z.start, at = h.start; r != rows; r++, zAt += z.stride, at += h.stride) {
      for (int j = from; j != to; j += LANES) {
        var hash = steps.add(key + (r * z.width + j) * Backend.HASH_STEP);
        var level =
            hash.lanewise(XOR, hash.lanewise(LSHR, 16)).mul(Backend.HASH_FIRST).lanewise(LSHR, 24);
        var kept = IntVector.broadcast(INTS, dropBelow - 1).sub(level).lanewise(ASHR, 31);
        var score = fromArray(FLOATS, z.data, zAt + j);
        var product = score.mul(fromArray(FLOATS, z.data, zAt + units + j));
        var active = product.mul(broadcast(FLOATS, factor)).blend(zero, score.lt(zero));
        active.reinterpretAsInts().and(kept).reinterpretAsFloats().intoArray(h.data, at + j);
      }
    }
  }

  static void gateGradient(
      Matrix h, Matrix delta, Matrix z, int rows, int from, int to, float factor) {
    var zero = broadcast(FLOATS, 0f);
    int units = delta.columns();
    for (int r = 0, hAt = h.start, at = delta.start, zAt = z.start;
        r != rows;
        r++, hAt += h.stride, at += delta.stride, zAt += z.stride) {
      for (int j = from; j != to; j += LANES) {
        var on = zero.lt(fromArray(FLOATS, h.data, hAt + j).abs());
        var scaled = fromArray(FLOATS, delta.data, at + j).mul(broadcast(FLOATS, factor));
        var first = fromArray(FLOATS, z.data, zAt + j);
        var second = fromArray(FLOATS, z.data, zAt + units + j);
        zero.blend(scaled.mul(second), on).intoArray(z.data, zAt + j);
        zero.blend(scaled.mul(first), on).intoArray(z.data, zAt + units + j);
      }
    }
  }

  static void combine(float a, Matrix x, float b, Matrix y, int from, int to) {
    var first = broadcast(FLOATS, a);
    var second = broadcast(FLOATS, b);
    for (int xAt = x.start + from * x.stride,
            at = y.start + from * y.stride,
            last = y.start + to * y.stride;
        at != last;
        xAt += x.stride, at += y.stride) {
      for (int j = 0; j != y.width; j += LANES) {
        fromArray(FLOATS, x.data, xAt + j)
            .fma(first, fromArray(FLOATS, y.data, at + j).mul(second))
            .intoArray(y.data, at + j);
      }
    }
  }

  static void look(float keep, float[] factors, Matrix g, Matrix w, float[] m, int from, int to) {
    var flush = broadcast(FLOATS, Backend.FLUSH);
    var squareFlush = broadcast(FLOATS, Muon.FLUSH);
    var decayFlush = broadcast(FLOATS, Backend.DECAY_FLUSH);
    var momentum = broadcast(FLOATS, Muon.MOMENTUM);
    var keeping = broadcast(FLOATS, keep);
    for (int r = from, at = w.start + from * w.stride, gAt = g.start + from * g.stride;
        r != to;
        r++, at += w.stride, gAt += g.stride) {
      var factor = broadcast(FLOATS, factors[r] * (1 - Muon.MOMENTUM));
      for (int p = at, q = gAt, end = at + w.width; p != end; p += LANES, q += LANES) {
        var term = fromArray(FLOATS, g.data, q).mul(factor);
        var mean = fromArray(FLOATS, m, p).fma(momentum, term.add(flush)).sub(flush);
        mean.intoArray(m, p);
        mean.fma(momentum, term).add(squareFlush).sub(squareFlush).intoArray(g.data, q);
        fromArray(FLOATS, w.data, p).fma(keeping, decayFlush).sub(decayFlush).intoArray(w.data, p);
      }
    }
  }

  /** One vector of columns at a time, so that its sums stay in registers. */
  static void runningSums(
      RowKernels.Ramps ramps,
      float[] own,
      float[] shared,
      Matrix p,
      Matrix t,
      Matrix bias,
      int from,
      int to) {
    for (int j = 0; j != t.width; j += LANES) {
      var rest = fromArray(FLOATS, bias.data, bias.start + j);
      var zero = broadcast(FLOATS, 0f);
      var sum = zero;
      for (int k = from, at = t.start + from * t.stride + j, end = t.start + to * t.stride + j;
          at != end;
          k++, at += t.stride) {
        var slope = fromArray(FLOATS, p.data, p.start + ramps.slopes()[k] * p.stride + j);
        var rise =
            fromArray(FLOATS, p.data, p.start + k * p.stride + j)
                .fma(broadcast(FLOATS, own[k]), slope.fma(broadcast(FLOATS, shared[k]), zero));
        sum = broadcast(FLOATS, ramps.carries()[k]).fma(sum, rise);
        sum.intoArray(t.data, at);
        rest = broadcast(FLOATS, -ramps.means()[k]).fma(sum, rest);
      }
      rest.intoArray(bias.data, bias.start + j);
    }
  }

  static void sumBack(
      RowKernels.Ramps ramps,
      Matrix g,
      Matrix p,
      Matrix e,
      float[] sums,
      int from,
      int to,
      int next) {
    var zero = broadcast(FLOATS, 0f);
    int biasAt = e.offset(ramps.size());
    int nextAt = e.offset(next);
    float carry = to < ramps.size() ? ramps.carries()[to] : 0;
    for (int k = to - 1, gAt = g.start + k * g.stride, last = g.start + (from - 1) * g.stride;
        gAt != last;
        k--, gAt -= g.stride) {
      int at = e.start + k * e.stride;
      int pAt = p.start + k * p.stride;
      int slopeAt = e.start + ramps.slopes()[k] * e.stride;
      var mean = broadcast(FLOATS, -ramps.means()[k]);
      var span = broadcast(FLOATS, ramps.spans()[k]);
      for (int lane = 0; lane != BLOCK; lane += LANES) {
        var dot = zero;
        for (int j = lane, end = lane + g.width; j != end; j += BLOCK) {
          var centred =
              fromArray(FLOATS, e.data, biasAt + j).fma(mean, fromArray(FLOATS, g.data, gAt + j));
          var sum = fromArray(FLOATS, e.data, nextAt + j).fma(broadcast(FLOATS, carry), centred);
          sum.intoArray(e.data, at + j);
          sum.fma(span, fromArray(FLOATS, e.data, slopeAt + j)).intoArray(e.data, slopeAt + j);
          zero.intoArray(g.data, gAt + j);
          dot = sum.fma(fromArray(FLOATS, p.data, pAt + j), dot);
        }
        dot.intoArray(sums, (k - from) * BLOCK + lane);
      }
      carry = ramps.carries()[k];
      nextAt = at;
    }
  }

  static void partialDots(Matrix a, Matrix b, float[] sums, int from, int to) {
    for (int r = 0, aAt = a.start + from * a.stride, bAt = b.start + from * b.stride;
        r != to - from;
        r++, aAt += a.stride, bAt += b.stride) {
      for (int lane = 0; lane != BLOCK; lane += LANES) {
        var sum = broadcast(FLOATS, 0f);
        for (int j = lane, end = lane + a.width; j != end; j += BLOCK) {
          sum = fromArray(FLOATS, a.data, aAt + j).fma(fromArray(FLOATS, b.data, bAt + j), sum);
        }
        sum.intoArray(sums, r * BLOCK + lane);
      }
    }
  }
}
