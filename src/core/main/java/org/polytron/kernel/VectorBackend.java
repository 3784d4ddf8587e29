package org.polytron.kernel;

import static org.polytron.kernel.Matrix.BLOCK;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.polytron.internal.math.Elementary;
import org.polytron.internal.math.Platform;

/**
 * The primitives on the Vector API, whose loops are in the tile and loop classes. No vector crosses
 * a method call, because one that the compiler does not inline would put it on the heap. An
 * accumulator is an argument and not a receiver, because the compiler knows the exact type of a
 * fresh vector only. Adding it to zero makes it a fresh one.
 */
final class VectorBackend implements Backend {
  static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > BLOCK
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  static final int LANES = FLOATS.length();

  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

  /** 6x4 needs 29 registers. Machines with 16 stop at 6x2, which needs 15. */
  private static final boolean MANY_REGISTERS = LANES == 16 || Platform.IS_ARM;

  /** A panel of b this deep and four vectors wide stays in the first-level cache. */
  private static final int DEPTH = 128;

  @Override
  public String name() {
    return "vector-" + FLOATS.vectorBitSize();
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
    if (kFrom == kTo) {
      if (!accumulate) {
        c.clear(iFrom, iTo);
      }
    } else if (!transposed && iTo - iFrom == 1) {
      RowTiles.gatherDense(a, b, c, iFrom, kFrom, kTo, accumulate);
    } else if (transposed && accumulate && kTo - kFrom == 1) {
      RowTiles.scatterDense(a, b, c, iFrom, iTo, kFrom);
    } else {
      multiplyInTiles(a, transposed, b, c, iFrom, iTo, kFrom, kTo, accumulate);
    }
  }

  /** Covers a product with {@link DenseTiles}. */
  private static void multiplyInTiles(
      Matrix a,
      boolean transposed,
      Matrix b,
      Matrix c,
      int iFrom,
      int iTo,
      int kFrom,
      int kTo,
      boolean accumulate) {
    int aRowStep = transposed ? 1 : a.stride;
    int aDepthStep = transposed ? a.stride : 1;
    for (int j = 0, vectors; j < c.width; j += vectors * LANES) {
      int left = (c.width - j) / LANES;
      // A tile one vector wide is slow, so five go as three and two.
      vectors = left == 5 && MANY_REGISTERS ? 3 : Math.min(left, MANY_REGISTERS ? 4 : 2);
      for (int k = kFrom, depth; k < kTo; k += depth) {
        depth = kTo - k < DEPTH + DEPTH / 2 ? kTo - k : DEPTH;
        boolean add = accumulate || k > kFrom;
        int bAt = b.start + k * b.stride + j;
        for (int i = iFrom, height; i < iTo; i += height) {
          int aAt = a.start + i * aRowStep + k * aDepthStep;
          int cAt = c.start + i * c.stride + j;
          int last = iTo - 1 - i;
          // Tiles of six and four rows cover any even number of them exactly.
          boolean six = vectors != 3 && last >= 4 && last != 6 && last != 7;

          height = vectors == 1 ? 8 : six ? 6 : 4;
          switch (10 * height + vectors) {
            case 64 ->
                DenseTiles.tile6x4(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
            case 44 ->
                DenseTiles.tile4x4(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
            case 43 ->
                DenseTiles.tile4x3(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
            case 62 ->
                DenseTiles.tile6x2(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
            case 42 ->
                DenseTiles.tile4x2(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
            default ->
                DenseTiles.tile8x1(
                    a.data, aAt, aRowStep, aDepthStep, b, bAt, c, cAt, last, depth, add);
          }
        }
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
    RowTiles.gather(a, b, c, shift, iFrom, iTo, kFrom, kTo, accumulate);
  }

  @Override
  public void scatter(SparseRows a, Matrix b, Matrix c, int iFrom, int iTo, int kFrom, int kTo) {
    RowTiles.scatter(a, b, c, iFrom, iTo, kFrom, kTo);
  }

  @Override
  public void copyRows(Matrix from, int[] picked, int count, Matrix to) {
    RowLoops.copyRows(from, picked, count, to);
  }

  @Override
  public void copyEntries(SparseRows from, int[] picked, int count, SparseRows to) {
    RowLoops.copyEntries(from, picked, count, to);
  }

  @Override
  public void unpack(int[] packed, int[] places, int from, int to, SparseRows out, int row) {
    RowLoops.unpack(packed, places, from, to, out, row);
  }

  @Override
  public int indexOf(float value, float[] z, int at, int width) {
    return RowLoops.indexOf(value, z, at, width);
  }

  @Override
  public void load(Matrix z, int row, int count, Slots slots) {
    SoftmaxLoops.load(z, row, count, slots);
  }

  @Override
  public void exponentiate(Slots slots, int count, float sharpness) {
    SoftmaxLoops.exponentiate(slots, count, sharpness);
  }

  @Override
  public void rescale(Slots slots, int count, Matrix z, int row) {
    SoftmaxLoops.rescale(slots, count, z, row);
  }

  @Override
  public void log1p(float[] values, int from, int count) {
    if (count == 1) {
      // A vector would wait for the store of its one lane.
      values[from] = Elementary.log1p(values[from]);
    } else {
      SoftmaxLoops.log1p(values, from, count);
    }
  }

  @Override
  public void affine(float[] shift, float[] scale, float[] x, int at) {
    RowLoops.affine(shift, scale, x, at);
  }

  @Override
  public void addNoise(int key, float[] amplitude, float[] x, int at) {
    RowLoops.addNoise(key, amplitude, x, at);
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
    LayerLoops.adam(
        adam,
        step,
        keep,
        keep == 1 ? 0 : DECAY_FLUSH,
        factors,
        factorAt,
        g,
        gRow,
        w,
        m.data,
        v.data,
        row,
        count);
  }

  @Override
  public void relu(Matrix z, Matrix h, int rows, int key, int dropBelow, float factor) {
    LayerLoops.relu(z, h, rows, key, dropBelow, factor);
  }

  @Override
  public void reluGradient(Matrix h, Matrix delta, int rows, float factor) {
    LayerLoops.reluGradient(h, delta, rows, factor);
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
    LayerLoops.runningSums(ramps, own, shared, p, t, bias, from, to);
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
    LayerLoops.sumBack(ramps, g, p, e, sums, from, to, next);
  }

  /**
   * A gate's second scores follow its first at once, so the units past whole vectors are a tail.
   */
  @Override
  public void gate(Matrix z, Matrix h, int rows, int from, int key, int dropBelow, float factor) {
    int end = from + (z.columns() / 2 - from & -LANES);
    LayerLoops.gate(z, h, rows, from, end, key, dropBelow, factor);
    if (end < z.columns() / 2) {
      Backend.Chosen.REFERENCE.gate(z, h, rows, end, key, dropBelow, factor);
    }
  }

  @Override
  public void gateGradient(Matrix h, Matrix delta, Matrix z, int rows, int from, float factor) {
    int end = from + (delta.columns() - from & -LANES);
    LayerLoops.gateGradient(h, delta, z, rows, from, end, factor);
    if (end < delta.columns()) {
      Backend.Chosen.REFERENCE.gateGradient(h, delta, z, rows, end, factor);
    }
  }

  @Override
  public void combine(float a, Matrix x, float b, Matrix y, int from, int to) {
    LayerLoops.combine(a, x, b, y, from, to);
  }

  @Override
  public void look(float keep, float[] factors, Matrix g, Matrix w, Matrix m, int from, int to) {
    LayerLoops.look(keep, factors, g, w, m.data, from, to);
  }

  @Override
  public void partialDots(Matrix a, Matrix b, float[] sums, int from, int to) {
    LayerLoops.partialDots(a, b, sums, from, to);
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
    RowLoops.residual(target, targetAt, z, at, count, factor, out, outAt, sums);
  }

  @Override
  public void widen(byte[] bytes, float[] out, int at, int width) {
    RowLoops.widen(bytes, out, at, width);
  }

  @Override
  public void widen(char[] chars, int[] out, int at, int width) {
    RowLoops.widen(chars, out, at, width);
  }

  @Override
  public int listNonZeros(
      float[] dense, int from, int first, int count, int[] indices, float[] values, int at) {
    return RowLoops.listNonZeros(dense, from, first, count, indices, values, at);
  }
}
