package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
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

  @Override
  public void maxima(NeuronLayout layout, Matrix z, int row, int count, float[] maxima) {
    SoftmaxLoops.maxima(layout, z, row, count, maxima);
  }

  /**
   * Vector by vector, the loop is short enough to have many rows' cache misses under way at once.
   */
  @Override
  public void copyRows(Matrix from, int[] picked, int count, Matrix to) {
    float[] source = from.data;
    float[] target = to.data;
    for (int j = 0, width = SoftmaxLoops.inWholeVectors(to.columns()); j != width; j += LANES) {
      int fromAt = from.start + j;
      for (int i = 0, toAt = to.start + j, end = toAt + count * to.stride;
          toAt != end;
          i++, toAt += to.stride) {
        fromArray(FLOATS, source, fromAt + picked[i] * from.stride).intoArray(target, toAt);
      }
    }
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

  @Override
  public void exponentiate(
      NeuronLayout layout,
      float[] maxima,
      float sharpness,
      Matrix z,
      int row,
      int count,
      Matrix exps) {
    SoftmaxLoops.subtract(layout, maxima, z, row, count, exps);
    SoftmaxLoops.exp(exps.data, exps.start, count, layout.neurons(), exps.stride, sharpness);
  }

  @Override
  public void partialSums(NeuronLayout layout, int[] owns, Matrix exps, int count, float[] sums) {
    SoftmaxLoops.partialSums(layout, owns, exps, count, sums);
  }

  @Override
  public void rescale(
      NeuronLayout layout, int[] owns, float[] factors, Matrix exps, int count, Matrix z, int row) {
    SoftmaxLoops.rescale(layout, owns, factors, exps, count, z, row);
  }

  @Override
  public void log1p(float[] values, int from, int count) {
    SoftmaxLoops.log1p(values, from, count);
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
