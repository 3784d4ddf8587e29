package org.polytron.jmh;

import org.bytedeco.javacpp.FloatPointer;
import org.polytron.kernel.Matrix;

/** Matrices as the peers take them: row-major, with no padding. */
final class Flat {
  private Flat() {}

  static float[] of(Matrix matrix) {
    float[] values = new float[matrix.rows() * matrix.columns()];
    for (int row = 0; row < matrix.rows(); row++) {
      matrix.copyRow(row, values, row * matrix.columns());
    }
    return values;
  }

  /** A copy outside the heap that starts on a cache line, so a native call copies nothing. */
  static FloatPointer offHeap(float[] values) {
    FloatPointer memory = new FloatPointer(values.length + 16L);
    long first = -memory.address() / Float.BYTES & 15;
    return memory.position(first).limit(first + values.length).put(values);
  }

  static float[] onHeap(FloatPointer memory) {
    float[] values = new float[(int) (memory.limit() - memory.position())];
    memory.get(values);
    return values;
  }

  /** Peers add in another order, so they match to a share of the largest value. NaN fails. */
  static void checkClose(String what, float[] expected, float[] found) {
    float largest = 0;
    for (float value : expected) {
      largest = Math.max(largest, Math.abs(value));
    }
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(found[i] - expected[i]) <= 1e-4f * largest)) {
        throw new IllegalStateException(
            what + " at " + i + ": expected " + expected[i] + ", found " + found[i]);
      }
    }
  }
}
