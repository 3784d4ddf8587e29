package org.polytron.kernel;

import static org.polytron.internal.math.Elementary.fma;
import static org.polytron.kernel.Matrix.BLOCK;

import java.util.Arrays;
import org.polytron.internal.math.Elementary;
import org.polytron.internal.math.RowSum;

/** The reference: each primitive as its contract in {@link Backend} reads. Also the fallback. */
final class ScalarBackend implements Backend {
  private static final ThreadLocal<RowSum> SUMS = ThreadLocal.withInitial(RowSum::new);
  private static final ThreadLocal<float[]> PARTIAL_SUMS =
      ThreadLocal.withInitial(() -> new float[2 * BLOCK]);

  @Override
  public String name() {
    return "scalar";
  }

  @Override
  public void multiply(
      Matrix a,
      boolean transposed,
      Matrix b,
      Matrix c,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate) {
    RowSum sum = SUMS.get();
    for (int first = kFrom; first == kFrom || first < kTo; first += RowSum.PANEL) {
      int end = Math.min(kTo, first + RowSum.PANEL);
      float[][] panel =
          sum.copies(b.data, b.start + first * b.stride, b.stride, end - first, b.columns());
      for (int i = iFrom; i < iTo; i++) {
        sum.begin(c.data, c.offset(i), c.columns(), accumulate || first > kFrom);
        for (int k = first; k < end; k++) {
          sum.add(transposed ? a.get(k, i) : a.get(i, k), panel[k - first]);
        }
        sum.end(c.data, c.offset(i));
      }
    }
  }

  @Override
  public void gather(
      SparseRows a,
      Matrix b,
      Matrix c,
      int shift,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate) {
    RowSum sum = SUMS.get();
    for (int i = iFrom; i < iTo; i++) {
      sum.begin(c.data, c.offset(i + shift), c.columns(), accumulate);
      for (int p = a.seek(i, kFrom), end = a.seek(i, kTo); p < end; p++) {
        sum.add(a.values[p], b.data, b.offset(a.indices[p]));
      }
      sum.end(c.data, c.offset(i + shift));
    }
  }

  @Override
  public void scatter(SparseRows a, Matrix b, Matrix c, int iFrom, int iTo, int kFrom, int kTo) {
    for (int k = kFrom; k < kTo; k++) {
      for (int p = a.seek(k, iFrom), end = a.seek(k, iTo); p < end; p++) {
        addMultiple(a.values[p], b, k, c, a.indices[p]);
      }
    }
  }

  /** c[i,j] += a * b[k,j] for every j. */
  private static void addMultiple(float a, Matrix b, int k, Matrix c, int i) {
    int bAt = b.offset(k);
    int cAt = c.offset(i);
    for (int j = 0; j < c.columns(); j++) {
      c.data[cAt + j] = fma(a, b.data[bAt + j], c.data[cAt + j]);
    }
  }

  @Override
  public void copyRows(Matrix from, int[] picked, int count, Matrix to) {
    for (int i = 0; i < count; i++) {
      to.setRow(i, from, picked[i]);
    }
  }

  @Override
  public void copyEntries(SparseRows from, int[] picked, int count, SparseRows to) {
    for (int i = 0; i < count; i++) {
      int length = to.starts[i + 1] - to.starts[i];
      System.arraycopy(from.indices, from.starts[picked[i]], to.indices, to.starts[i], length);
      System.arraycopy(from.values, from.starts[picked[i]], to.values, to.starts[i], length);
    }
  }

  @Override
  public void unpack(int[] packed, int[] places, int from, int to, SparseRows out, int row) {
    for (int i = from, r = row; i < to; i++, r++) {
      for (int p = out.starts[r], at = places[i]; p < out.starts[r + 1]; p++, at++) {
        out.indices[p] = packed[at] >>> PACKED_BITS;
        out.values[p] =
            Float.intBitsToFloat(packed[at] & PACKED_VALUE | Float.floatToRawIntBits(PACKING))
                - PACKING;
      }
    }
  }

  @Override
  public int indexOf(float value, float[] z, int at, int width) {
    for (int j = 0; j < width; j++) {
      if (z[at + j] == value) {
        return j;
      }
    }
    return -1;
  }

  @Override
  public void load(Matrix z, int row, int count, Slots slots) {
    for (int i = 0; i < count; i++) {
      float max = Float.NEGATIVE_INFINITY;
      for (int j = 0, at = z.offset(row + i); j < z.columns(); j++) {
        max = Math.max(max, z.data[at + j]);
      }
      slots.values.setRow(i, z, row + i);
      slots.data[slots.at(i) + Slots.MAXIMUM] = max;
    }
  }

  @Override
  public void exponentiate(Slots slots, int count, float sharpness) {
    float[] data = slots.data;
    float[] owners = slots.layout.owners;
    float[] sums = PARTIAL_SUMS.get();
    for (int i = 0, at = slots.start; i < count; i++, at += slots.stride) {
      float max = data[at + Slots.MAXIMUM];
      float own = data[at + Slots.OWN];
      Arrays.fill(sums, 0f);
      for (int j = 0; j < owners.length; j++) {
        float exp = Elementary.exp((data[at + Slots.VALUES + j] - max) * sharpness);
        data[at + Slots.VALUES + j] = exp;
        sums[(owners[j] == own ? 0 : BLOCK) + j % BLOCK] += exp;
      }
      for (int p = 0; p < 2 * BLOCK; p += 4) {
        data[at + Slots.SUMS + p % BLOCK + p / BLOCK] =
            (sums[p] + sums[p + 1]) + (sums[p + 2] + sums[p + 3]);
      }
    }
  }

  @Override
  public void rescale(Slots slots, int count, Matrix z, int row) {
    float[] data = slots.data;
    float[] owners = slots.layout.owners;
    for (int i = 0, at = slots.start; i < count; i++, at += slots.stride) {
      float own = data[at + Slots.OWN];
      for (int j = 0, out = z.offset(row + i); own >= 0 && j < owners.length; j++) {
        float factor = data[at + (owners[j] == own ? Slots.OWN_FACTOR : Slots.OTHER_FACTOR)];
        z.data[out + j] = fma(data[at + Slots.VALUES + j], factor, FLUSH) - FLUSH;
      }
    }
  }

  @Override
  public void log1p(float[] values, int from, int count) {
    for (int at = from; at < from + count; at++) {
      values[at] = Elementary.log1p(values[at]);
    }
  }

  @Override
  public void affine(float[] shift, float[] scale, float[] x, int at) {
    for (int j = 0; j < scale.length; j++) {
      x[at + j] = (x[at + j] - shift[j]) * scale[j];
    }
  }

  @Override
  public void addNoise(int key, float[] amplitude, float[] x, int at) {
    for (int j = 0; j < amplitude.length; j++) {
      int hash = key + j * HASH_STEP;
      hash = (hash ^ hash >>> 16) * HASH_FIRST;
      hash = (hash ^ hash >>> 13) * HASH_SECOND;
      int u = (hash & 0xffff) + (hash >>> 16) - 0xffff;
      x[at + j] = fma((float) u, amplitude[j], x[at + j]);
    }
  }

  @Override
  public void adam(
      Adam adam,
      float step,
      float keep,
      float[] factors,
      int factorAt,
      Matrix g,
      int gRow,
      Matrix w,
      Matrix m,
      Matrix v,
      int row,
      int count) {
    float floor = adam.epsilon() * adam.epsilon();
    float flush = keep == 1 ? 0 : DECAY_FLUSH;
    for (int i = 0; i < count; i++) {
      float factor = factors[factorAt + i];
      for (int j = 0, at = w.offset(row + i), gAt = g.offset(gRow + i); j < w.width; j++) {
        float gradient = g.data[gAt + j] * factor;
        float mean =
            fma(m.data[at + j], adam.beta1(), fma(gradient, 1 - adam.beta1(), FLUSH)) - FLUSH;
        float square =
            fma(v.data[at + j], adam.beta2(), fma(gradient, gradient, floor) * (1 - adam.beta2()));
        float kept = fma(w.data[at + j], keep, flush) - flush;
        m.data[at + j] = mean;
        v.data[at + j] = square;
        w.data[at + j] = fma(mean / (float) Math.sqrt(square), -step, kept);
      }
    }
  }

  @Override
  public void relu(Matrix z, Matrix h, int rows, int key, int dropBelow, float factor) {
    for (int r = 0; r < rows; r++) {
      for (int j = 0, zAt = z.offset(r), at = h.offset(r); j < z.width; j++) {
        float score = z.data[zAt + j];
        h.data[at + j] =
            unless(isNegative(score) | isDropped(key, r * z.width + j, dropBelow), score * factor);
      }
    }
  }

  /** All ones if dropout takes the output at this place, and else 0. */
  private static int isDropped(int key, int place, int dropBelow) {
    int hash = key + place * HASH_STEP;
    return (((hash ^ hash >>> 16) * HASH_FIRST >>> 24) - dropBelow) >> 31;
  }

  @Override
  public void gate(Matrix z, Matrix h, int rows, int from, int key, int dropBelow, float factor) {
    int units = z.columns() / 2;
    for (int r = 0; r < rows; r++) {
      for (int j = from, zAt = z.offset(r), at = h.offset(r); j < units; j++) {
        float score = z.data[zAt + j];
        h.data[at + j] =
            unless(
                isNegative(score) | isDropped(key, r * z.width + j, dropBelow),
                score * z.data[zAt + units + j] * factor);
      }
    }
  }

  @Override
  public void gateGradient(Matrix h, Matrix delta, Matrix z, int rows, int from, float factor) {
    int units = delta.columns();
    for (int r = 0; r < rows; r++) {
      for (int j = from, hAt = h.offset(r), at = delta.offset(r), zAt = z.offset(r);
          j < units;
          j++) {
        int off = ~isNegative(-Math.abs(h.data[hAt + j]));
        float scaled = delta.data[at + j] * factor;
        float score = z.data[zAt + j];
        z.data[zAt + j] = unless(off, scaled * z.data[zAt + units + j]);
        z.data[zAt + units + j] = unless(off, scaled * score);
      }
    }
  }

  @Override
  public void combine(float a, Matrix x, float b, Matrix y, int from, int to) {
    for (int r = from; r < to; r++) {
      for (int j = 0, xAt = x.offset(r), at = y.offset(r); j < y.width; j++) {
        y.data[at + j] = fma(x.data[xAt + j], a, y.data[at + j] * b);
      }
    }
  }

  @Override
  public void look(float keep, float[] factors, Matrix g, Matrix w, Matrix m, int from, int to) {
    for (int r = from; r < to; r++) {
      for (int j = 0, gAt = g.offset(r), at = w.offset(r); j < w.width; j++) {
        float term = g.data[gAt + j] * (factors[r] * (1 - Muon.MOMENTUM));
        float mean = fma(m.data[at + j], Muon.MOMENTUM, term + FLUSH) - FLUSH;
        m.data[at + j] = mean;
        g.data[gAt + j] = (fma(mean, Muon.MOMENTUM, term) + Muon.FLUSH) - Muon.FLUSH;
        w.data[at + j] = fma(w.data[at + j], keep, DECAY_FLUSH) - DECAY_FLUSH;
      }
    }
  }

  @Override
  public void reluGradient(Matrix h, Matrix delta, int rows, float factor) {
    for (int r = 0; r < rows; r++) {
      for (int j = 0, hAt = h.offset(r), at = delta.offset(r); j < delta.width; j++) {
        delta.data[at + j] = unless(~isNegative(-h.data[hAt + j]), delta.data[at + j] * factor);
      }
    }
  }

  /**
   * All ones if a value is below 0, and else 0. Signs come in no pattern that a processor can
   * predict, so this has no branch.
   */
  private static int isNegative(float value) {
    int bits = Float.floatToRawIntBits(value);
    int size = bits & Integer.MAX_VALUE;
    return (bits & -size & size - (Float.floatToRawIntBits(Float.POSITIVE_INFINITY) + 1)) >> 31;
  }

  /** 0 if the mask is all ones, and else the value. */
  private static float unless(int mask, float value) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(value) & ~mask);
  }

  @Override
  public void runningSums(
      RowKernels.Ramps ramps,
      float[] own,
      float[] shared,
      Matrix p,
      Matrix t,
      Matrix bias,
      int from,
      int to) {
    for (int k = from; k < to; k++) {
      int at = t.offset(k);
      int ownAt = p.offset(k);
      int slopeAt = p.offset(ramps.slopes()[k]);
      float ownFactor = own[k];
      float slopeFactor = shared[k];
      float carry = ramps.carries()[k];
      float mean = ramps.means()[k];
      for (int j = 0; j < t.columns(); j++) {
        float rise = fma(ownFactor, p.data[ownAt + j], fma(slopeFactor, p.data[slopeAt + j], 0));
        float sum = fma(carry, k == from ? 0 : t.data[at - t.stride + j], rise);
        t.data[at + j] = sum;
        bias.data[bias.start + j] = fma(-mean, sum, bias.data[bias.start + j]);
      }
    }
  }

  @Override
  public void sumBack(
      RowKernels.Ramps ramps,
      Matrix g,
      Matrix p,
      Matrix e,
      float[] sums,
      int from,
      int to,
      int next) {
    int biasAt = e.offset(ramps.size());
    for (int k = to - 1; k >= from; k--) {
      int nextAt = e.offset(k == to - 1 ? next : k + 1);
      int gAt = g.offset(k);
      int at = e.offset(k);
      int slopeAt = e.offset(ramps.slopes()[k]);
      float carry = k + 1 < ramps.size() ? ramps.carries()[k + 1] : 0;
      float mean = ramps.means()[k];
      float span = ramps.spans()[k];
      for (int j = 0; j < g.columns(); j++) {
        float sum = fma(carry, e.data[nextAt + j], fma(-mean, e.data[biasAt + j], g.data[gAt + j]));
        e.data[at + j] = sum;
        e.data[slopeAt + j] = fma(span, sum, e.data[slopeAt + j]);
        g.data[gAt + j] = 0;
      }
    }
    partialDots(e, p, sums, from, to);
  }

  @Override
  public void partialDots(Matrix a, Matrix b, float[] sums, int from, int to) {
    Arrays.fill(sums, 0, (to - from) * BLOCK, 0f);
    for (int r = from; r < to; r++) {
      for (int j = 0, aAt = a.offset(r), bAt = b.offset(r); j < a.width; j++) {
        int at = (r - from) * BLOCK + j % BLOCK;
        sums[at] = fma(a.data[aAt + j], b.data[bAt + j], sums[at]);
      }
    }
  }

  @Override
  public void residual(
      float[] target,
      int targetAt,
      float[] z,
      int at,
      int count,
      float factor,
      float[] out,
      int outAt,
      float[] sums) {
    for (int j = 0; j < count; j++) {
      float error = target[targetAt + j] - z[at + j];
      out[outAt + j] = fma(error, factor, FLUSH) - FLUSH;
      sums[j % BLOCK] = fma(error, error, sums[j % BLOCK]);
    }
  }

  @Override
  public void widen(byte[] bytes, float[] out, int at, int width) {
    for (int j = 0; j < width; j++) {
      out[at + j] = bytes[j] & 0xff;
    }
  }

  @Override
  public void widen(char[] chars, int[] out, int at, int width) {
    for (int j = 0; j < width; j++) {
      out[at + j] = chars[j];
    }
  }

  @Override
  public int listNonZeros(
      float[] dense, int from, int first, int count, int[] indices, float[] values, int at) {
    int end = at;
    for (int j = first; j < count; j++) {
      float value = dense[from + j];
      indices[end] = j;
      values[end] = value;
      // No branch: zeros come in no pattern that a processor can predict.
      end += -(Float.floatToRawIntBits(value) & 0x7fffffff) >>> 31;
    }
    return end;
  }
}
