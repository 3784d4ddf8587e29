package org.polytron.io.internal.array;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.polytron.data.InvalidDataException;

/** The rows of an array that is stored column by column, as a data frame's values are. */
final class TransposedRows extends InputStream {
  private static final int BLOCK_BYTES = 1 << 23;

  private final FileChannel file;
  private final long start;
  private final ArrayHeader header;
  private final int blockRows;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private int nextRow;

  /** For values that begin at a place in a file, and fill the rest of it. */
  TransposedRows(FileChannel file, long start, ArrayHeader header) throws IOException {
    long extra = file.size() - start - (long) header.rows() * header.rowBytes();
    if (extra != 0) {
      throw new InvalidDataException(
          extra < 0 ? header.cutShort() : "the file goes on after its header's rows");
    }
    this.file = file;
    this.start = start;
    this.header = header;
    this.blockRows = Math.max(1, BLOCK_BYTES / header.rowBytes());
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? block.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int at, int length) throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, block.remaining());
    block.get(bytes, at, count);
    return count;
  }

  private boolean hasMore() throws IOException {
    if (!block.hasRemaining() && nextRow < header.rows()) {
      int rows = Math.min(blockRows, header.rows() - nextRow);
      int size = header.size();
      int rowBytes = header.rowBytes();
      block = ByteBuffer.allocate(rows * rowBytes);
      ByteBuffer column = ByteBuffer.allocate(rows * size);
      for (int j = 0; j < header.width(); j++) {
        long from = start + ((long) j * header.rows() + nextRow) * size;
        for (column.clear(); column.hasRemaining(); ) {
          if (file.read(column, from + column.position()) < 0) {
            throw new InvalidDataException(header.cutShort());
          }
        }
        for (int row = 0; row < rows; row++) {
          System.arraycopy(
              column.array(), row * size, block.array(), row * rowBytes + j * size, size);
        }
      }
      nextRow += rows;
    }
    return block.hasRemaining();
  }
}
