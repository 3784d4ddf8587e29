package org.polytron.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.polytron.kernel.Backend.FLUSH;
import static org.polytron.kernel.Backend.HASH_FIRST;
import static org.polytron.kernel.Backend.HASH_SECOND;
import static org.polytron.kernel.Backend.HASH_STEP;
import static org.polytron.kernel.Matrix.BLOCK;
import static org.polytron.kernel.VectorBackend.FLOATS;
import static org.polytron.kernel.VectorBackend.INTS;
import static org.polytron.kernel.VectorBackend.LANES;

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

/** The {@link Backend} primitives that fetch, scale and compare rows. */
final class RowLoops {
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

  private RowLoops() {}

  private static @Nullable MethodHandle findCompress() {
    try {
      MethodType type = MethodType.methodType(FloatVector.class, VectorMask.class);
      return MethodHandles.lookup().findVirtual(FloatVector.class, "compress", type);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

  /**
   * Vector by vector, the loop is short enough to have many rows' cache misses under way at once.
   */
  static void copyRows(Matrix from, int[] picked, int count, Matrix to) {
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

  static void copyEntries(SparseRows from, int[] picked, int count, SparseRows to) {
    int[] starts = to.starts;
    for (int i = 0; i != count; i++) {
      int toAt = starts[i];
      int end = toAt + SoftmaxLoops.inWholeVectors(starts[i + 1] - toAt);
      for (int at = from.starts[picked[i]]; toAt != end; at += LANES, toAt += LANES) {
        IntVector.fromArray(INTS, from.indices, at).intoArray(to.indices, toAt);
        fromArray(FLOATS, from.values, at).intoArray(to.values, toAt);
      }
    }
  }

  static void unpack(int[] packed, int[] places, int from, int to, SparseRows out, int row) {
    int[] starts = out.starts;
    var packing = broadcast(FLOATS, Backend.PACKING);
    for (int i = from, r = row; i != to; i++, r++) {
      int toAt = starts[r];
      int end = toAt + SoftmaxLoops.inWholeVectors(starts[r + 1] - toAt);
      for (int at = places[i]; toAt != end; at += LANES, toAt += LANES) {
        var entries = IntVector.fromArray(INTS, packed, at);
        entries.lanewise(LSHR, Backend.PACKED_BITS).intoArray(out.indices, toAt);
        entries
            .and(Backend.PACKED_VALUE)
            .add(packing.reinterpretAsInts())
            .reinterpretAsFloats()
            .sub(packing)
            .intoArray(out.values, toAt);
      }
    }
  }

  static int indexOf(float value, float[] z, int at, int width) {
    var wanted = broadcast(FLOATS, value);
    for (int j = 0; j < width; j += LANES) {
      int lane = fromArray(FLOATS, z, at + j).eq(wanted).firstTrue();
      if (lane < LANES) {
        return j + lane;
      }
    }
    return -1;
  }

  static void affine(float[] shift, float[] scale, float[] x, int at) {
    for (int j = 0; j < scale.length; j += LANES) {
      var centred = fromArray(FLOATS, x, at + j).sub(fromArray(FLOATS, shift, j));
      centred.mul(fromArray(FLOATS, scale, j)).intoArray(x, at + j);
    }
  }

  static void addNoise(int key, float[] amplitude, float[] x, int at) {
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

  static void residual(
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
    Backend.Chosen.REFERENCE.residual(
        target, targetAt + whole, z, at + whole, count - whole, factor, out, outAt + whole, sums);
  }

  static void widen(byte[] bytes, float[] out, int at, int width) {
    for (int j = 0; j < width; j += LANES) {
      var signed = ByteVector.fromArray(BYTES, bytes, j).lanewise(XOR, Byte.MIN_VALUE);
      var floats = (FloatVector) signed.convertShape(VectorOperators.B2F, FLOATS, 0);
      floats.add(broadcast(FLOATS, 128f)).intoArray(out, at + j);
    }
  }

  static void widen(char[] chars, int[] out, int at, int width) {
    for (int j = 0; j < width; j += LANES) {
      var shorts = ShortVector.fromCharArray(SHORTS, chars, j);
      ((IntVector) shorts.convertShape(VectorOperators.S2I, INTS, 0))
          .and(0xffff)
          .intoArray(out, at + j);
    }
  }

  static int listNonZeros(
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
    return Backend.Chosen.REFERENCE.listNonZeros(dense, from, j, count, indices, values, end);
  }
}
