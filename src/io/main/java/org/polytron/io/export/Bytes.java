package org.polytron.io.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.polytron.kernel.Matrix;

/**
 * A run of bytes that is made piece by piece as it is written, so that the weights are never held
 * twice and a file's size is known beforehand. Numbers are little-endian.
 */
record Bytes(long size, int pieces, IntFunction<byte[]> piece) {
  static Bytes of(byte[] bytes) {
    return new Bytes(bytes.length, 1, _ -> bytes);
  }

  static Bytes of(float[] values) {
    return of(encode(values));
  }

  static Bytes of(double[] values) {
    return of(encode(values.length * Double.BYTES, out -> out.asDoubleBuffer().put(values)));
  }

  static Bytes of(long[] values) {
    return of(encode(values.length * Long.BYTES, out -> out.asLongBuffer().put(values)));
  }

  /** A matrix's first rows, one after another. */
  static Bytes ofRows(Matrix matrix, int rows) {
    return new Bytes(
        (long) rows * matrix.columns() * Float.BYTES, rows, row -> encode(matrix.row(row)));
  }

  static byte[] encode(int size, Consumer<ByteBuffer> filler) {
    ByteBuffer buffer = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    filler.accept(buffer);
    return buffer.array();
  }

  private static byte[] encode(float[] values) {
    return encode(values.length * Float.BYTES, out -> out.asFloatBuffer().put(values));
  }

  void writeTo(OutputStream out) throws IOException {
    for (int i = 0; i < pieces; i++) {
      out.write(piece.apply(i));
    }
  }
}
