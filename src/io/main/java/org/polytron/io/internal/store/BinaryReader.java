package org.polytron.io.internal.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;
import org.polytron.io.internal.source.Text;
import org.polytron.kernel.Matrix;

/** Reads what a {@link BinaryWriter} wrote. Each size is held to the bytes that really follow. */
public final class BinaryReader {
  private final ByteBuffer buffer = Container.buffer(BinaryWriter.BUFFER).limit(0);
  private final InputStream in;

  /** The bytes of the body that are not yet in the buffer. */
  private long unread;

  BinaryReader(InputStream in, long length) {
    this.in = in;
    this.unread = length;
  }

  public boolean getBoolean() throws IOException {
    int value = have(1).get();
    require(value == 0 || value == 1, "a flag is neither 0 nor 1");
    return value == 1;
  }

  public int getInt() throws IOException {
    return have(Integer.BYTES).getInt();
  }

  public float getFloat() throws IOException {
    return Float.intBitsToFloat(getInt());
  }

  public long getLong() throws IOException {
    return have(Long.BYTES).getLong();
  }

  public double getDouble() throws IOException {
    return have(Double.BYTES).getDouble();
  }

  /** A number of items that take at least this many bytes each. */
  public int getCount(long bytesEach) throws IOException {
    int count = getInt();
    require(count >= 0 && count <= remaining() / bytesEach, "a size is larger than the file");
    return count;
  }

  String getString() throws IOException {
    byte[] bytes = new byte[getCount(1)];
    for (int at = 0; at < bytes.length; at += BinaryWriter.BUFFER) {
      int count = Math.min(BinaryWriter.BUFFER, bytes.length - at);
      have(count).get(bytes, at, count);
    }
    return Text.decode(bytes, 0, bytes.length);
  }

  List<String> getStrings() throws IOException {
    List<String> values = new ArrayList<>();
    for (int left = getCount(Integer.BYTES); left > 0; left--) {
      values.add(getString());
    }
    return values;
  }

  int[] getInts() throws IOException {
    int[] values = new int[getCount(Integer.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = getInt();
    }
    return values;
  }

  public float[] getFloats() throws IOException {
    float[] values = new float[getCount(Float.BYTES)];
    getFloats(values, 0, values.length);
    return values;
  }

  double[] getDoubles() throws IOException {
    double[] values = new double[getCount(Double.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = getDouble();
    }
    return values;
  }

  /** A matrix of at least one row, which must fit in the heap twice: a model takes its own copy. */
  public Matrix getMatrix() throws IOException {
    int rows = getInt();
    require(rows > 0, "a matrix has no rows");
    int columns = getCount((long) rows * Float.BYTES);
    require(columns > 0, "a matrix has no columns");
    Limits.checkWeights(rows - 1, columns, 2);
    Matrix matrix = Matrix.zeros(rows, columns);
    for (int row = 0; row < rows; row++) {
      getFloats(matrix.array(), matrix.offset(row), columns);
    }
    return matrix;
  }

  private void getFloats(float[] values, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, have(Float.BYTES).remaining() / Float.BYTES);
      buffer.asFloatBuffer().get(values, from + done, count);
      buffer.position(buffer.position() + count * Float.BYTES);
      done += count;
    }
  }

  void checkEnded() {
    require(remaining() == 0, "bytes follow the last part");
  }

  void skipRest() throws IOException {
    while (unread > 0) {
      buffer.limit(0);
      have(1);
    }
  }

  public static void require(boolean condition, String fault) {
    if (!condition) {
      throw new InvalidDataException("the content is not valid: " + fault);
    }
  }

  private long remaining() {
    return unread + buffer.remaining();
  }

  private ByteBuffer have(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      require(remaining() >= bytes, "it ends before its last part");
      int count = (int) Math.min(unread, buffer.compact().remaining());
      if (in.readNBytes(buffer.array(), buffer.position(), count) < count) {
        throw new EOFException("the file became shorter while it was read");
      }
      unread -= count;
      buffer.position(buffer.position() + count).flip();
    }
    return buffer;
  }
}
