package org.polytron.kernel;

import org.polytron.internal.math.Elementary;
import org.polytron.internal.math.Platform;

/**
 * The unchecked primitives behind the public kernels. Each contract fixes the order of its sums, so
 * every implementation gives the same bits. A {@code width} is a multiple of {@link Matrix#BLOCK},
 * and outputs overlap no input.
 */
interface Backend {
  /** Added and taken away again, this rounds to zero what would otherwise turn subnormal. */
  float FLUSH = 0x1p-80f;

  /** The same for weights that decay, whose products must stay normal too. */
  float DECAY_FLUSH = 0x1p-30f;

  /** The golden ratio in 32 bits, and the multipliers of MurmurHash3's finaliser. */
  int HASH_STEP = 0x9e3779b9;

  int HASH_FIRST = 0x85ebca6b;
  int HASH_SECOND = 0xc2b2ae35;

  /** Added to a value from 0 to 1, this leaves all of it in the lowest bits. */
  float PACKING = 32;

  int PACKED_BITS = 19;
  int PACKED_VALUE = (1 << PACKED_BITS) - 1;

  String name();

  /**
   * For i in [iFrom, iTo) and k ascending over [kFrom, kTo): c[i,j] = fma(a[i,k], b[k,j], c[i,j]).
   * It reads a[k,i] if {@code transposed}, and starts c at 0 unless it accumulates.
   */
  void multiply(
      Matrix a,
      boolean transposed,
      Matrix b,
      Matrix c,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate);

  /**
   * The same over a's non-zeros, written to row i + {@code shift} of c: each row of c gathers the
   * rows of b that its entries name.
   */
  void gather(
      SparseRows a,
      Matrix b,
      Matrix c,
      int shift,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate);

  /**
   * For k ascending over [kFrom, kTo) and each non-zero a[k,i] with i in [iFrom, iTo): c[i,j] =
   * fma(a[k,i], b[k,j], c[i,j]).
   */
  void scatter(SparseRows a, Matrix b, Matrix c, int iFrom, int iTo, int kFrom, int kTo);

  /** Row i of {@code to} becomes row picked[i] of {@code from}, for i ascending over [0, count). */
  void copyRows(Matrix from, int[] picked, int count, Matrix to);

  /**
   * The same for sparse rows, once {@code to} has their starts and room for one more block, which
   * may be spoilt. It may read one block past a row's end.
   */
  void copyEntries(SparseRows from, int[] picked, int count, SparseRows to);

  /**
   * The same from {@link RowKernels#pack packed} entries: for i in [from, to), those from places[i]
   * on become the rows from {@code row} on.
   */
  void unpack(int[] packed, int[] places, int from, int to, SparseRows out, int row);

  /** The first j in [0, width) with z[at + j] == value, or -1. */
  int indexOf(float value, float[] z, int at, int width);

  /**
   * For i in [0, count), slot i takes the scores in row + i of z as its values, and their maximum.
   */
  void load(Matrix z, int row, int count, Slots slots);

  /**
   * In the first slots, each value v becomes exp((v - maximum) sharpness), for a positive
   * sharpness. Neuron j's is added, j ascending, to partial sum j % 16 inside or outside the slot's
   * class. Each four neighbours among those, added in pairs, are one of the slot's sums.
   */
  void exponentiate(Slots slots, int count, float sharpness);

  /**
   * For each i in [0, count) whose slot has a class, z[row + i,j] = its value j times its factor
   * for inside or outside the class, flushed.
   */
  void rescale(Slots slots, int count, Matrix z, int row);

  /**
   * Takes {@link Elementary#log1p} of so many values in place. What follows them, up to a whole
   * block, may be spoilt.
   */
  void log1p(float[] values, int from, int count);

  /** x[at + j] = (x[at + j] - shift[j]) * scale[j], over the length of those two. */
  void affine(float[] shift, float[] scale, float[] x, int at);

  /**
   * x[at + j] = fma(u, amplitude[j], x[at + j]) over the length of amplitude, where u is the sum of
   * the two halves of a hash of (key, j), less its mean of 65535.
   */
  void addNoise(int key, float[] amplitude, float[] x, int at);

  /**
   * One step of {@link Adam} on {@code count} rows of w, m and v, which are laid out alike. Row
   * {@code row + i} is first multiplied by {@code keep}, and has the gradient g[gRow + i] times
   * factors[factorAt + i].
   */
  void adam(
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
      int count);

  /**
   * For the first rows: h[r,j] = z[r,j] factor, or 0 if z[r,j] is negative or the top byte of a
   * hash of (key, r z.width + j) is below {@code dropBelow}.
   */
  void relu(Matrix z, Matrix h, int rows, int key, int dropBelow, float factor);

  /** For the first rows: delta[r,j] = delta[r,j] factor where h[r,j] is positive, and else 0. */
  void reluGradient(Matrix h, Matrix delta, int rows, float factor);

  /**
   * For the first rows and the units j in [from, u), where z has 2u columns: h[r,j] = (z[r,j] z[r,u
   * + j]) factor, or 0 where {@link #relu} would make it 0.
   */
  void gate(Matrix z, Matrix h, int rows, int from, int key, int dropBelow, float factor);

  /**
   * For the same places, with d = delta[r,j] factor: z[r,j] and z[r,u + j] become d times each
   * other, or 0 where h[r,j] is 0.
   */
  void gateGradient(Matrix h, Matrix delta, Matrix z, int rows, int from, float factor);

  /** For rows [from, to): y[r,j] = fma(x[r,j], a, y[r,j] b). Here x may be y. */
  void combine(float a, Matrix x, float b, Matrix y, int from, int to);

  /** See {@link Muon#look}. */
  void look(float keep, float[] factors, Matrix g, Matrix w, Matrix m, int from, int to);

  /** See {@link RowKernels#runningSums}. */
  void runningSums(
      RowKernels.Ramps ramps,
      float[] own,
      float[] shared,
      Matrix p,
      Matrix t,
      Matrix bias,
      int from,
      int to);

  /**
   * See {@link RowKernels#sumBack}, with row {@code next} of e in place of row {@code to}. The sums
   * from 16 (k - from) on are {@link #partialDots}' for e[k] and p[k].
   */
  void sumBack(
      RowKernels.Ramps ramps,
      Matrix g,
      Matrix p,
      Matrix e,
      float[] sums,
      int from,
      int to,
      int next);

  /**
   * For r in [from, to): sums[16 (r - from) + i] = one chain of a[r,j] b[r,j] from 0, over the j
   * with j % 16 = i, ascending.
   */
  void partialDots(Matrix a, Matrix b, float[] sums, int from, int to);

  /**
   * For j ascending over [0, count), with e = target[targetAt + j] - z[at + j]: out[outAt + j] = e
   * times the factor, flushed, and sums[j % 16] = fma(e, e, sums[j % 16]). The output may be z.
   */
  void residual(
      float[] target,
      int targetAt,
      float[] z,
      int at,
      int count,
      float factor,
      float[] out,
      int outAt,
      float[] sums);

  /**
   * out[at + j] = bytes[j] as an unsigned number, for j in [0, width). It may read one more block.
   */
  void widen(byte[] bytes, float[] out, int at, int width);

  /** out[at + j] = chars[j], for j in [0, width). */
  void widen(char[] chars, int[] out, int at, int width);

  /**
   * Lists the non-zeros of dense[from + j], for j in [first, count), at position {@code at} of
   * indices and values, and returns the position after them. It may overwrite count - first
   * positions, and may work in place.
   */
  int listNonZeros(
      float[] dense, int from, int first, int count, int[] indices, float[] values, int at);

  /** Chooses the backend, once. */
  final class Chosen {
    static final Backend REFERENCE = new ScalarBackend();
    static final Backend ACTIVE = choose();

    private Chosen() {}

    private static Backend choose() {
      String wanted = System.getProperty("polytron.kernels", "vector");
      if (wanted.equals("scalar")) {
        return REFERENCE;
      }
      if (!wanted.equals("vector")) {
        System.err.println(
            "polytron: ignoring -Dpolytron.kernels=" + wanted + "; use vector or scalar");
      }
      String obstacle = Platform.vectorObstacle();
      if (obstacle == null) {
        try {
          return new VectorBackend();
        } catch (LinkageError changed) {
          obstacle = "this JDK's Vector API has changed (" + changed + "); use JDK 25";
        }
      }
      System.err.println("polytron: using the slow scalar kernels, because " + obstacle);
      return REFERENCE;
    }
  }
}
