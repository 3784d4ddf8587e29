package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;

/**
 * Widens compactly stored values and indices. It writes whole blocks, so the output needs room for
 * the {@link Matrix#padded padded} count, and what follows the count is undefined. An instance is
 * scratch space for one thread.
 */
final class Widener {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  private byte[] bytes = new byte[0];
  private char[] chars = new char[0];

  /** Copies unsigned bytes into floats. */
  void widen(ByteBuffer source, int from, int count, float[] out, int at) {
    if (bytes.length < count + 2 * Matrix.BLOCK) {
      bytes = new byte[2 * (count + Matrix.BLOCK)];
    }
    source.get(from, bytes, 0, count);
    KERNELS.widen(bytes, count, out, at);
  }

  /** Copies 16-bit indices into ints. */
  void widen(CharBuffer source, int from, int count, int[] out, int at) {
    if (chars.length < count + Matrix.BLOCK) {
      chars = new char[2 * (count + Matrix.BLOCK)];
    }
    source.get(from, chars, 0, count);
    KERNELS.widen(chars, count, out, at);
  }
}
