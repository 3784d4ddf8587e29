package org.polytron.io.internal.array;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.polytron.data.InvalidDataException;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.Input;

/**
 * The type of an array's values and its dimensions, of which the first counts the rows.
 *
 * @param kind as NumPy has it: f, i, u or b for numbers, and U or S for text
 * @param size the bytes in a value
 */
public record ArrayHeader(char kind, int size, ByteOrder order, int[] dimensions) {
  /** The kind and the size of each of IDX's types, from 8 on; 10 is no type. */
  private static final String IDX_KINDS = "ui iiff";

  private static final int[] IDX_SIZES = {1, 1, 0, 2, 4, 4, 8};

  /** Refuses an array with no values, or with rows past the limit. */
  public ArrayHeader {
    long bytes = size;
    for (int d = 0; d < dimensions.length; d++) {
      bytes *= d == 0 ? 1 : dimensions[d];
      if (dimensions[d] <= 0) {
        throw new InvalidDataException(
            "the header claims a size of " + Integer.toUnsignedString(dimensions[d]));
      }
      if (bytes > Input.MAX_RECORD) {
        throw new InvalidDataException(
            "the header claims rows past the limit of " + (Input.MAX_RECORD >> 20) + " MB");
      }
    }
  }

  public static boolean isIdx(byte[] head) {
    return head.length >= 4
        && head[0] == 0
        && head[1] == 0
        && head[2] >= 8
        && head[2] < 8 + IDX_SIZES.length
        && IDX_SIZES[head[2] - 8] > 0;
  }

  /** An array's header, and its rows one after another. */
  record Opened(ArrayHeader header, Input rows) {}

  static Opened open(Input input) throws IOException {
    try {
      return NumpyHeader.begins(input.head()) ? NumpyHeader.open(input) : openIdx(input);
    } catch (InvalidDataException e) {
      throw e instanceof MalformedFileException
          ? e
          : input.fault(0, String.valueOf(e.getMessage()));
    }
  }

  private static Opened openIdx(Input input) {
    byte[] head = input.head();
    if (!isIdx(head) || head[3] <= 0 || head.length < 4 + 4 * head[3]) {
      throw new InvalidDataException("the IDX header is missing or cut short");
    }
    int[] dimensions = new int[head[3]];
    ByteBuffer.wrap(head, 4, 4 * dimensions.length).asIntBuffer().get(dimensions);
    input.skip(4 + 4 * dimensions.length);
    return new Opened(
        new ArrayHeader(
            IDX_KINDS.charAt(head[2] - 8),
            IDX_SIZES[head[2] - 8],
            ByteOrder.BIG_ENDIAN,
            dimensions),
        input);
  }

  int rows() {
    return dimensions[0];
  }

  /** The values in a row. */
  int width() {
    int width = 1;
    for (int d = 1; d < dimensions.length; d++) {
      width *= dimensions[d];
    }
    return width;
  }

  int rowBytes() {
    return width() * size;
  }

  boolean isText() {
    return kind == 'U' || kind == 'S';
  }

  /** The number at a place in bytes that are in this array's order. */
  double value(ByteBuffer bytes, int at) {
    if (kind == 'f') {
      return size == 4
          ? bytes.getFloat(at)
          : size == 8 ? bytes.getDouble(at) : Float.float16ToFloat(bytes.getShort(at));
    }
    long whole = whole(bytes, at);
    return kind == 'u' && whole < 0 ? whole + 0x1p64 : (double) whole;
  }

  long whole(ByteBuffer bytes, int at) {
    long signed =
        size == 1
            ? bytes.get(at)
            : size == 2 ? bytes.getShort(at) : size == 4 ? bytes.getInt(at) : bytes.getLong(at);
    return kind == 'u' ? signed & -1L >>> (Long.SIZE - 8 * size) : signed;
  }

  /** The end of the last whole row. */
  int lastRowEnd(int length) {
    return length - length % rowBytes();
  }

  /** The number of the row at a place in a chunk, which must be whole and in the header's count. */
  int rowAt(Input.Chunk chunk, int at) {
    long row = (chunk.offset + at) / rowBytes();
    if (row >= rows()) {
      throw new InvalidDataException("the file goes on after its header's " + rows() + " rows");
    }
    if (chunk.length - at < rowBytes()) {
      throw new InvalidDataException(cutShort());
    }
    return (int) row;
  }

  String cutShort() {
    return "the file is truncated: it ends before its header's " + rows() + " rows";
  }
}
