package org.polytron.io.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.kernel.Matrix;

/** Writes the little-endian values of a {@link Container}'s body, which BinaryReader reads. */
public final class BinaryWriter {
  static final int BUFFER = 1 << 16;

  private final ByteBuffer buffer = Container.buffer(BUFFER);
  private final @Nullable OutputStream out;
  private long written;

  /** With no stream, it only counts the bytes. */
  BinaryWriter(@Nullable OutputStream out) {
    this.out = out;
  }

  public void putBoolean(boolean value) throws IOException {
    room(1).put((byte) (value ? 1 : 0));
  }

  public void putInt(int value) throws IOException {
    room(Integer.BYTES).putInt(value);
  }

  public void putFloat(float value) throws IOException {
    putInt(Float.floatToRawIntBits(value));
  }

  public void putLong(long value) throws IOException {
    room(Long.BYTES).putLong(value);
  }

  public void putDouble(double value) throws IOException {
    room(Double.BYTES).putDouble(value);
  }

  void putString(String value) throws IOException {
    byte[] bytes = value.getBytes(UTF_8);
    putInt(bytes.length);
    for (int at = 0; at < bytes.length; at += BUFFER) {
      int count = Math.min(BUFFER, bytes.length - at);
      room(count).put(bytes, at, count);
    }
  }

  void putStrings(List<String> values) throws IOException {
    putInt(values.size());
    for (String value : values) {
      putString(value);
    }
  }

  void putInts(int[] values) throws IOException {
    putInt(values.length);
    for (int value : values) {
      putInt(value);
    }
  }

  void putFloats(float[] values) throws IOException {
    putInt(values.length);
    putFloats(values, 0, values.length);
  }

  void putDoubles(double[] values) throws IOException {
    putInt(values.length);
    for (double value : values) {
      putDouble(value);
    }
  }

  void putMap(Map<String, String> map) throws IOException {
    putInt(map.size());
    for (Map.Entry<String, String> entry : map.entrySet()) {
      putString(entry.getKey());
      putString(entry.getValue());
    }
  }

  /** A tag, the length of the content, and the content. */
  void putSection(String tag, Container.Encoder content) throws IOException {
    BinaryWriter measure = new BinaryWriter(null);
    content.encode(measure);
    putString(tag);
    putLong(measure.finish());
    if (out == null) {
      written += measure.written;
    } else {
      content.encode(this);
    }
  }

  /** Its rows and columns, and then its values row by row, without the padding. */
  public void putMatrix(Matrix matrix) throws IOException {
    putInt(matrix.rows());
    putInt(matrix.columns());
    if (out == null) {
      written += (long) matrix.rows() * matrix.columns() * Float.BYTES;
      return;
    }
    for (int row = 0; row < matrix.rows(); row++) {
      putFloats(matrix.array(), matrix.offset(row), matrix.columns());
    }
  }

  private void putFloats(float[] values, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, room(Float.BYTES).remaining() / Float.BYTES);
      buffer.asFloatBuffer().put(values, from + done, count);
      buffer.position(buffer.position() + count * Float.BYTES);
      done += count;
    }
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      finish();
    }
    return buffer;
  }

  /** Writes what is buffered, and returns the number of bytes so far. */
  long finish() throws IOException {
    if (out != null) {
      out.write(buffer.array(), 0, buffer.position());
    }
    written += buffer.position();
    buffer.clear();
    return written;
  }
}
