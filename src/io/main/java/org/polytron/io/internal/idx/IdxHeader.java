package org.polytron.io.internal.idx;

import java.nio.ByteBuffer;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.source.Input;

/**
 * The start of an IDX file: the type of its values and its dimensions, of which the first counts
 * the rows.
 *
 * @param width the values in a row
 */
public record IdxHeader(int type, int[] dimensions, int width) {
  static final int UNSIGNED_BYTE = 8;

  /** The bytes in a value of each type, from 8 on; 10 is no type. */
  private static final int[] VALUE_BYTES = {1, 1, 0, 2, 4, 4, 8};

  public static boolean begins(byte[] head) {
    return head.length >= 4 && head[0] == 0 && head[1] == 0 && valueBytes(head[2]) > 0;
  }

  private static int valueBytes(int type) {
    int place = type - UNSIGNED_BYTE;
    return place >= 0 && place < VALUE_BYTES.length ? VALUE_BYTES[place] : 0;
  }

  /** Reads and checks the header, and leaves the input at the first row. */
  static IdxHeader read(Input input) {
    byte[] head = input.head();
    if (!begins(head) || head[3] <= 0 || head.length < 4 + 4 * head[3]) {
      throw input.fault(0, "the IDX header is missing or cut short");
    }
    int[] dimensions = new int[head[3]];
    ByteBuffer.wrap(head, 4, 4 * dimensions.length).asIntBuffer().get(dimensions);
    long width = 1;
    for (int d = 0; d < dimensions.length; d++) {
      width *= d == 0 ? 1 : dimensions[d];
      if (dimensions[d] <= 0) {
        throw input.fault(
            0, "the IDX header claims a size of " + Integer.toUnsignedString(dimensions[d]));
      }
      if (width * valueBytes(head[2]) > Input.MAX_RECORD) {
        throw input.fault(
            0, "the IDX header claims rows past the limit of " + (Input.MAX_RECORD >> 20) + " MB");
      }
    }
    input.skip(4 + 4 * dimensions.length);
    return new IdxHeader(head[2], dimensions, (int) width);
  }

  int rows() {
    return dimensions[0];
  }

  int rowBytes() {
    return width * valueBytes(type);
  }

  /** Value j of the row that starts at a place. */
  double value(ByteBuffer bytes, int row, int j) {
    return switch (type) {
      case UNSIGNED_BYTE -> bytes.get(row + j) & 0xff;
      case 9 -> bytes.get(row + j);
      case 11 -> bytes.getShort(row + 2 * j);
      case 12 -> bytes.getInt(row + 4 * j);
      case 13 -> bytes.getFloat(row + 4 * j);
      default -> bytes.getDouble(row + 8 * j);
    };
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
