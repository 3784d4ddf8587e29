package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.polytron.data.InvalidDataException;

/** The pages of one column, checked and unpacked. */
final class Pages {
  /** Writers aim at pages of about one megabyte. */
  private static final int LARGEST_PAGE = 1 << 29;

  /** The room past a page's end, so that it can be read and written in whole words. */
  static final int SLACK = 16;

  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The page at hand. */
  PageHeader header = new PageHeader();

  /** Its levels, which only the second kind of data page keeps apart, and the rest of it. */
  ByteBuffer levels = ByteBuffer.allocate(0);

  ByteBuffer body = levels;

  private final FileChannel file;
  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private long position;

  /** Each page takes the room of the last. */
  private ByteBuffer packed = levels;

  private ByteBuffer unpacked = levels;

  Pages(FileChannel file) {
    this.file = file;
  }

  /** Moves to a row group's part of the column. */
  void open(ColumnMetaData column) {
    long dictionary = column.getDictionary_page_offset();
    long data = column.getData_page_offset();
    this.codec = requireNonNull(column.getCodec());
    this.position = dictionary > 0 && dictionary < data ? dictionary : data;
  }

  /** So many bytes of a file, in Parquet's byte order. */
  static ByteBuffer read(FileChannel file, long from, int length) throws IOException {
    return read(file, from, length, ByteBuffer.allocate(0));
  }

  private static ByteBuffer room(ByteBuffer spare, int length) {
    return (spare.capacity() >= length + SLACK
            ? spare.clear()
            : ByteBuffer.allocate(length + length / 8 + SLACK))
        .limit(length)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ByteBuffer read(FileChannel file, long from, int length, ByteBuffer spare)
      throws IOException {
    if (length > LARGEST_PAGE) {
      throw tooLarge();
    }
    if (from < 0 || length < 0 || from + length > file.size()) {
      throw new IOException("a part lies outside the file");
    }
    ByteBuffer bytes = room(spare, length);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, from + bytes.position()) < 0) {
        throw new IOException("it has become shorter");
      }
    }
    return bytes.flip();
  }

  void next() throws IOException {
    readHeader();
    int size = header.getUncompressed_page_size();
    if (size < 0 || size > LARGEST_PAGE) {
      throw tooLarge();
    }
    int length = header.getCompressed_page_size();
    packed = read(file, position, length, packed);
    position += length;
    CRC32 checksum = new CRC32();
    checksum.update(packed.array(), 0, header.isSetCrc() ? length : 0);
    if (header.isSetCrc() && (int) checksum.getValue() != header.getCrc()) {
      throw new IOException("a page's checksum does not match");
    }
    DataPageHeaderV2 second = header.getData_page_header_v2();
    int plain =
        second == null
            ? 0
            : second.getRepetition_levels_byte_length() + second.getDefinition_levels_byte_length();
    levels = packed.slice(0, plain);
    body = packed.position(plain);
    if (codec != CompressionCodec.UNCOMPRESSED
        && size > plain
        && (second == null || second.isIs_compressed())) {
      unpacked = room(unpacked, size - plain);
      Codecs.unpack(codec, packed, unpacked);
      body = unpacked;
    }
  }

  /** A header does not say how long it is, so ever more is read until it is whole. */
  private void readHeader() throws IOException {
    for (int length = 256; ; length *= 16) {
      long left = file.size() - position;
      int count = (int) Math.min(length, left);
      ByteArrayInputStream bytes =
          new ByteArrayInputStream(read(file, position, count).array(), 0, count);
      try {
        header = Util.readPageHeader(bytes);
        position += count - bytes.available();
        return;
      } catch (IOException e) {
        if (length >= left || length >= LARGEST_PAGE / 32) {
          throw e;
        }
      }
    }
  }

  private static InvalidDataException tooLarge() {
    return new InvalidDataException(
        "a part of the Parquet file is past the limit of "
            + (LARGEST_PAGE >> 20)
            + " MB, or its size is damaged");
  }
}
