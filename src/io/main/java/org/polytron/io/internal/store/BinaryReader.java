package org.polytron.io.internal.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.Text;
import org.polytron.kernel.Matrix;

/** Reads what a {@link BinaryWriter} wrote. Each size is held to the bytes that really follow. */
public final class BinaryReader {
  private final ByteBuffer buffer = Container.buffer(BinaryWriter.BUFFER).limit(0);
  private final InputStream in;

  /** The format version of the body. */
  final int version;

  /** The bytes of the body that are not yet in the buffer. */
  private long unread;

  BinaryReader(InputStream in, long length, int version) {
    this.version = version;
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

  /** Refuses a size that promises more bytes than follow. */
  void requireRoom(long bytes) {
    require(bytes <= remaining(), "a size is larger than the file");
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

  /** A matrix of at least one row, which must fit in the heap. */
  public Matrix getMatrix() throws IOException {
    int rows = getInt();
    require(rows > 0, "a matrix has no rows");
    int columns = getCount((long) rows * Float.BYTES);
    require(columns > 0, "a matrix has no columns");
    Limits.checkWeights(rows - 1, columns, 1);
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

  /** Reads the content of a section. It returns false, having read nothing, for an unknown tag. */
  interface Sections {
    boolean read(String tag) throws IOException;
  }

  /** Reads sections to the end. An unknown one is skipped only if its tag starts in lower case. */
  void getSections(Sections sections) throws IOException {
    while (remaining() > 0) {
      String tag = getString();
      long length = getLong();
      require(
          !tag.isEmpty() && length >= 0 && length <= remaining(),
          "a section is larger than the file");
      long end = remaining() - length;
      if (!sections.read(tag)) {
        require(
            Character.isLowerCase(tag.charAt(0)),
            "the section " + Text.quote(tag) + " needs a newer Polytron");
        while (remaining() > end) {
          int count = (int) Math.min(remaining() - end, have(1).remaining());
          buffer.position(buffer.position() + count);
        }
      }
      require(
          remaining() == end,
          "the section " + Text.quote(tag) + " has another length than it claims");
    }
  }

  Map<String, String> getMap() throws IOException {
    Map<String, String> map = new LinkedHashMap<>();
    for (int left = getCount(2 * Integer.BYTES); left > 0; left--) {
      require(map.put(getString(), getString()) == null, "a name is repeated");
    }
    return map;
  }

  /** A count, and then as many matrices. */
  List<Matrix> getMatrices() throws IOException {
    List<Matrix> matrices = new ArrayList<>();
    for (int left = getCount(3 * Integer.BYTES); left > 0; left--) {
      matrices.add(getMatrix());
    }
    return matrices;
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
