package org.polytron.kernel;

import static org.polytron.internal.math.Elementary.fma;
import static org.polytron.kernel.Matrix.BLOCK;

import java.util.Arrays;
import org.polytron.internal.math.Elementary;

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
      float[][] panel = sum.copies(b, first, end);
      for (int i = iFrom; i < iTo; i++) {
        sum.begin(c, i, accumulate || first > kFrom);
        for (int k = first; k < end; k++) {
          sum.add(transposed ? a.get(k, i) : a.get(i, k), panel[k - first]);
        }
        sum.end(c, i);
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
      sum.begin(c, i + shift, accumulate);
      for (int p = a.seek(i, kFrom), end = a.seek(i, kTo); p < end; p++) {
        sum.add(a.values[p], b, a.indices[p]);
      }
      sum.end(c, i + shift);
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
        int hash = key + (r * z.width + j) * HASH_STEP;
        int level = (hash ^ hash >>> 16) * HASH_FIRST >>> 24;
        float score = z.data[zAt + j];
        h.data[at + j] = unless(isNegative(score) | (level - dropBelow) >> 31, score * factor);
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
  public void runningSums(RowKernels.Ramps ramps, float[] own, float[] shared, Matrix p, Matrix t) {
    int biasAt = t.offset(ramps.size());
    for (int k = 0; k < ramps.size(); k++) {
      int at = t.offset(k);
      int ownAt = p.offset(k);
      int slopeAt = p.offset(ramps.slopes()[k]);
      float ownFactor = own[k];
      float slopeFactor = shared[k];
      float carry = ramps.carries()[k];
      float mean = ramps.means()[k];
      for (int j = 0; j < t.columns(); j++) {
        float rise = fma(ownFactor, p.data[ownAt + j], fma(slopeFactor, p.data[slopeAt + j], 0));
        float sum = fma(carry, k == 0 ? 0 : t.data[at - t.stride + j], rise);
        t.data[at + j] = sum;
        t.data[biasAt + j] = fma(-mean, sum, t.data[biasAt + j]);
      }
    }
  }

  @Override
  public void sumBack(RowKernels.Ramps ramps, Matrix g, Matrix e) {
    int biasAt = g.offset(ramps.size());
    for (int k = ramps.size() - 1; k >= 0; k--) {
      int gAt = g.offset(k);
      int at = e.offset(k);
      int slopeAt = e.offset(ramps.slopes()[k]);
      float carry = k + 1 < ramps.size() ? ramps.carries()[k + 1] : 0;
      float mean = ramps.means()[k];
      float span = ramps.spans()[k];
      for (int j = 0; j < g.columns(); j++) {
        float sum =
            fma(carry, e.data[at + e.stride + j], fma(-mean, g.data[biasAt + j], g.data[gAt + j]));
        e.data[at + j] = sum;
        e.data[slopeAt + j] = fma(span, sum, e.data[slopeAt + j]);
        g.data[gAt + j] = 0;
      }
    }
  }

  @Override
  public void partialDots(Matrix a, Matrix b, float[] sums) {
    Arrays.fill(sums, 0, a.rows() * BLOCK, 0f);
    for (int r = 0; r < a.rows(); r++) {
      for (int j = 0, aAt = a.offset(r), bAt = b.offset(r); j < a.width; j++) {
        int at = r * BLOCK + j % BLOCK;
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

  /**
   * A sum of multiples of rows, as {@link #addMultiple} would make it. It copies the rows to arrays
   * of their own, since the compiler vectorises a loop only where every array has the same index,
   * and it adds four in one pass.
   */
  private static final class RowSum {
    /** The most rows that are copied at once. */
    static final int PANEL = 128;

    private final float[][] copies = new float[PANEL][0];
    private final float[] multiples = new float[4];
    private final float[][] terms = new float[4][0];
    private float[] sum = new float[0];
    private int columns;
    private int waiting;

    float[][] copies(Matrix b, int from, int to) {
      for (int row = from; row < to; row++) {
        copy(b, row, row - from);
      }
      return copies;
    }

    private float[] copy(Matrix b, int row, int place) {
      if (copies[place].length < b.columns()) {
        copies[place] = new float[b.columns()];
      }
      b.copyRow(row, copies[place], 0);
      return copies[place];
    }

    void begin(Matrix c, int row, boolean accumulate) {
      columns = c.columns();
      sum = sum.length < columns ? new float[columns] : sum;
      waiting = 0;
      if (accumulate) {
        c.copyRow(row, sum, 0);
      } else {
        Arrays.fill(sum, 0, columns, 0f);
      }
    }

    void add(float multiple, Matrix b, int row) {
      add(multiple, copy(b, row, waiting));
    }

    void add(float multiple, float[] term) {
      multiples[waiting] = multiple;
      terms[waiting++] = term;
      if (waiting == terms.length) {
        addFour(multiples, terms[0], terms[1], terms[2], terms[3]);
        waiting = 0;
      }
    }

    private void addFour(float[] a, float[] b0, float[] b1, float[] b2, float[] b3) {
      float[] c = sum;
      float a0 = a[0];
      float a1 = a[1];
      float a2 = a[2];
      float a3 = a[3];
      for (int j = 0, end = columns; j < end; j++) {
        c[j] = fma(a3, b3[j], fma(a2, b2[j], fma(a1, b1[j], fma(a0, b0[j], c[j]))));
      }
    }

    void end(Matrix c, int row) {
      for (int t = 0; t < waiting; t++) {
        float a = multiples[t];
        float[] b = terms[t];
        for (int j = 0; j < columns; j++) {
          sum[j] = fma(a, b[j], sum[j]);
        }
      }
      System.arraycopy(sum, 0, c.data, c.offset(row), columns);
    }
  }
}
