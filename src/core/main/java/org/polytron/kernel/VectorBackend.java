package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.polytron.kernel.Matrix.BLOCK;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

/**
 * The primitives on the Vector API. No vector crosses a method call, because one that the compiler
 * does not inline would put it on the heap. An accumulator is an argument and not a receiver,
 * because the compiler knows the exact type of a fresh vector only.
 */
final class VectorBackend implements Backend {
  static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > BLOCK
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  static final int LANES = FLOATS.length();

  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  private static final int NEGATIVE_NANS = (1 << 23) - 1;
  private static final VectorSpecies<Short> SHORTS =
      VectorSpecies.of(short.class, VectorShape.forBitSize(LANES * Short.SIZE));

  /** No vector is narrower than 64 bits, so with four lanes a load takes four bytes too many. */
  private static final VectorSpecies<Byte> BYTES =
      LANES == BLOCK ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

  private static final int[] LANE_NUMBERS = new int[LANES];
  static final int[] HASH_STEPS = new int[LANES];

  /** Only 512-bit machines compress a vector in one instruction, and only since Java 19. */
  private static final @Nullable MethodHandle COMPRESS = LANES == BLOCK ? findCompress() : null;

  static {
    for (int lane = 0; lane < LANES; lane++) {
      LANE_NUMBERS[lane] = lane;
      HASH_STEPS[lane] = lane * HASH_STEP;
    }
  }

  private static @Nullable MethodHandle findCompress() {
    try {
      MethodType type = MethodType.methodType(FloatVector.class, VectorMask.class);
      return MethodHandles.lookup().findVirtual(FloatVector.class, "compress", type);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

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
      DenseTiles.multiply(a, transposed, b, c, iFrom, iTo, kFrom, kTo, accumulate);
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

  /**
   * Compares integers that sort as the floats do: x86 needs six instructions for a float maximum.
   * The NaNs that would sort below -infinity wrap round to the top, so that any NaN wins.
   */
  @Override
  public float max(NeuronLayout layout, float[] z, int at) {
    float[] padding = layout.padding;
    var best = IntVector.broadcast(INTS, Integer.MIN_VALUE);
    for (int j = 0; j < padding.length; j += LANES) {
      var bits =
          fromArray(FLOATS, z, at + j).add(fromArray(FLOATS, padding, j)).reinterpretAsInts();
      var keys = bits.lanewise(XOR, bits.lanewise(ASHR, 31).lanewise(LSHR, 1)).sub(NEGATIVE_NANS);
      best = keys.lanewise(MAX, best);
    }
    int key = best.reduceLanes(MAX) + NEGATIVE_NANS;
    return Float.intBitsToFloat(key ^ ((key >> 31) >>> 1));
  }

  @Override
  public int indexOf(float value, float[] z, int at, int width) {
    var wanted = broadcast(FLOATS, value);
    for (int j = 0; j < width; j += LANES) {
      int lane = fromArray(FLOATS, z, at + j).eq(wanted).firstTrue();
      if (lane < LANES) {
        return j + lane;
      }
    }
    return -1;
  }

  /** Narrow machines take a block's lanes in several passes, which keeps the 16 sums the same. */
  @Override
  public void exponentiate(
      NeuronLayout layout,
      int own,
      float max,
      float sharpness,
      float[] z,
      int at,
      float[] exps,
      int expsAt,
      float[] sums,
      int sumsAt) {
    float[] padding = layout.padding;
    var zero = broadcast(FLOATS, 0f); // Here, Java 17 may put FloatVector.zero on the heap.
    var rounder = broadcast(FLOATS, Elementary.ROUNDER);
    for (int lane = 0; lane < BLOCK; lane += LANES) {
      var ownSum = zero;
      var otherSum = zero;
      for (int j = lane; j < padding.length; j += BLOCK) {
        var gap = fromArray(FLOATS, z, at + j).sub(broadcast(FLOATS, max));
        var x = gap.fma(broadcast(FLOATS, sharpness), fromArray(FLOATS, padding, j));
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
        exp.intoArray(exps, expsAt + j);
        var owned = fromArray(FLOATS, layout.owners, j).eq(broadcast(FLOATS, (float) own));
        ownSum = zero.blend(exp, owned).add(ownSum);
        otherSum = exp.blend(zero, owned).add(otherSum);
      }
      ownSum.intoArray(sums, sumsAt + lane);
      otherSum.intoArray(sums, sumsAt + BLOCK + lane);
    }
  }

  @Override
  public void rescale(
      NeuronLayout layout,
      int own,
      float ownFactor,
      float otherFactor,
      float[] exps,
      int expsAt,
      float[] z,
      int at) {
    float[] owners = layout.owners;
    var flush = broadcast(FLOATS, FLUSH);
    for (int j = 0; j < owners.length; j += LANES) {
      var owned = fromArray(FLOATS, owners, j).eq(broadcast(FLOATS, (float) own));
      var factor = broadcast(FLOATS, otherFactor).blend(broadcast(FLOATS, ownFactor), owned);
      fromArray(FLOATS, exps, expsAt + j).fma(factor, flush).sub(flush).intoArray(z, at + j);
    }
  }

  @Override
  public void affine(float[] shift, float[] scale, float[] x, int at) {
    for (int j = 0; j < scale.length; j += LANES) {
      var centred = fromArray(FLOATS, x, at + j).sub(fromArray(FLOATS, shift, j));
      centred.mul(fromArray(FLOATS, scale, j)).intoArray(x, at + j);
    }
  }

  @Override
  public void addNoise(int key, float[] amplitude, float[] x, int at) {
    var steps = IntVector.fromArray(INTS, HASH_STEPS, 0);
    for (int j = 0; j < amplitude.length; j += LANES) {
      var hash = steps.add(key + j * HASH_STEP);
      hash = hash.lanewise(XOR, hash.lanewise(LSHR, 16)).mul(HASH_FIRST);
      hash = hash.lanewise(XOR, hash.lanewise(LSHR, 13)).mul(HASH_SECOND);
      // As the low bits of 2^23, the sum turns into a float without a conversion.
      var sum = hash.and(0xffff).add(hash.lanewise(LSHR, 16)).add(0x4b000000);
      var u = sum.reinterpretAsFloats().sub(broadcast(FLOATS, 0x1p23f + 0xffff));
      u.fma(fromArray(FLOATS, amplitude, j), fromArray(FLOATS, x, at + j)).intoArray(x, at + j);
    }
  }

  @Override
  public void adam(
      Adam adam,
      float step,
      float keep,
      float @Nullable [] factors,
      Matrix g,
      int gRow,
      Matrix w,
      Matrix m,
      Matrix v,
      int row,
      int count) {
    for (int i = 0; i < count; i++) {
      float factor = factors == null ? 1 : factors[gRow + i];
      LayerLoops.adam(
          adam,
          step,
          keep,
          factor,
          g.data,
          g.offset(gRow + i),
          w.data,
          m.data,
          v.data,
          w.offset(row + i),
          w.width);
    }
  }

  @Override
  public void relu(Matrix z, Matrix h, int rows, int key, int dropBelow, float factor) {
    for (int r = 0; r < rows; r++) {
      LayerLoops.relu(
          z.data,
          z.offset(r),
          h.data,
          h.offset(r),
          z.width,
          key + r * z.width * HASH_STEP,
          dropBelow,
          factor);
    }
  }

  @Override
  public void reluGradient(Matrix h, Matrix delta, int rows, float factor) {
    for (int r = 0; r < rows; r++) {
      LayerLoops.reluGradient(
          h.data, h.offset(r), delta.data, delta.offset(r), delta.width, factor);
    }
  }

  @Override
  public void runningSums(RowKernels.Ramps ramps, float[] own, float[] shared, Matrix p, Matrix t) {
    for (int k = 0; k < ramps.size(); k++) {
      LayerLoops.runningSum(ramps, k, own[k], shared[k], p, t);
    }
  }

  @Override
  public void sumBack(RowKernels.Ramps ramps, Matrix g, Matrix e) {
    for (int k = ramps.size() - 1; k >= 0; k--) {
      LayerLoops.sumBack(ramps, k, g, e);
    }
  }

  @Override
  public void partialDots(Matrix a, Matrix b, float[] sums) {
    for (int r = 0; r < a.rows(); r++) {
      LayerLoops.partialDots(a.data, a.offset(r), b.data, b.offset(r), a.width, sums, r * BLOCK);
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
    int whole = count & -BLOCK;
    var flush = broadcast(FLOATS, FLUSH);
    for (int lane = 0; lane < BLOCK; lane += LANES) {
      var sum = fromArray(FLOATS, sums, lane);
      for (int j = lane; j < whole; j += BLOCK) {
        var error = fromArray(FLOATS, target, targetAt + j).sub(fromArray(FLOATS, z, at + j));
        error.fma(broadcast(FLOATS, factor), flush).sub(flush).intoArray(out, outAt + j);
        sum = error.fma(error, sum);
      }
      sum.intoArray(sums, lane);
    }
    Backends.REFERENCE.residual(
        target, targetAt + whole, z, at + whole, count - whole, factor, out, outAt + whole, sums);
  }

  @Override
  public void widen(byte[] bytes, float[] out, int at, int width) {
    for (int j = 0; j < width; j += LANES) {
      var signed = ByteVector.fromArray(BYTES, bytes, j).lanewise(XOR, Byte.MIN_VALUE);
      var floats = (FloatVector) signed.convertShape(VectorOperators.B2F, FLOATS, 0);
      floats.add(broadcast(FLOATS, 128f)).intoArray(out, at + j);
    }
  }

  @Override
  public void widen(char[] chars, int[] out, int at, int width) {
    for (int j = 0; j < width; j += LANES) {
      var shorts = ShortVector.fromCharArray(SHORTS, chars, j);
      ((IntVector) shorts.convertShape(VectorOperators.S2I, INTS, 0))
          .and(0xffff)
          .intoArray(out, at + j);
    }
  }

  @Override
  public int listNonZeros(
      float[] dense, int from, int first, int count, int[] indices, float[] values, int at) {
    int end = at;
    int j = first;
    try {
      for (; COMPRESS != null && j + LANES <= count; j += LANES) {
        var next = fromArray(FLOATS, dense, from + j);
        var kept = next.compare(VectorOperators.NE, FloatVector.zero(FLOATS));
        var numbers = IntVector.fromArray(INTS, LANE_NUMBERS, 0).add(j).reinterpretAsFloats();
        ((FloatVector) COMPRESS.invokeExact(next, kept)).intoArray(values, end);
        ((FloatVector) COMPRESS.invokeExact(numbers, kept))
            .reinterpretAsInts()
            .intoArray(indices, end);
        end += kept.trueCount();
      }
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new AssertionError(checked);
    }
    return Backends.REFERENCE.listNonZeros(dense, from, j, count, indices, values, end);
  }
}
