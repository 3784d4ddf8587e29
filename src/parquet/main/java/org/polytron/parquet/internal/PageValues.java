package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesReader;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.columns.CellColumn;

/**
 * Decodes the values of one page. The usual encodings are read in bulk, and the others by the
 * library.
 */
final class PageValues {
  private final Type type;
  private final int fixedLength;
  private final ParquetValues meaning;
  private final ByteBuffer bytes;

  /** The indices into a dictionary, if the values are those. */
  private @Nullable PackedInts indices;

  private CellColumn dictionary;
  private @Nullable Deltas deltas;
  private int[] scratch = new int[0];
  private long truths;

  PageValues(
      SchemaElement element,
      ParquetValues meaning,
      Encoding encoding,
      ByteBuffer page,
      CellColumn dictionary)
      throws IOException {
    this.type = requireNonNull(element.getType());
    this.fixedLength =
        switch (type) {
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          case INT96 -> Long.BYTES + Integer.BYTES;
          default -> element.getType_length();
        };
    this.meaning = meaning;
    this.dictionary = dictionary;
    this.bytes =
        encoding == Encoding.BYTE_STREAM_SPLIT
            ? joined(page, fixedLength)
            : page.slice().order(page.order());
    switch (encoding) {
      case PLAIN, BYTE_STREAM_SPLIT -> {}
      case PLAIN_DICTIONARY, RLE_DICTIONARY ->
          indices = new PackedInts(bytes, bytes.hasRemaining() ? bytes.get() : 0);
      case RLE -> {
        indices = PackedInts.levels(bytes, bytes.getInt(), 1);
        this.dictionary = new CellColumn();
        this.dictionary.set(0, "false");
        this.dictionary.set(1, "true");
      }
      default -> deltas = new Deltas(encoding, bytes);
    }
  }

  /** Values that are stored as all their first bytes, then all their second ones, and so on. */
  private static ByteBuffer joined(ByteBuffer split, int length) {
    ByteBuffer plain = ByteBuffer.allocate(split.remaining()).order(split.order());
    for (int b = 0; b < length; b++) {
      for (int at = b; at < plain.limit(); at += length) {
        plain.put(at, split.get());
      }
    }
    return plain;
  }

  /** Sets the rows from one up to another to the next values. */
  void read(CellColumn out, int from, int to) {
    if (indices != null) {
      scratch = scratch.length < to - from ? new int[to - from] : scratch;
      indices.read(scratch, to - from);
      out.copy(from, dictionary, scratch, to - from);
    } else if (type == Type.DOUBLE && deltas == null) {
      for (int row = from; row < to; row++) {
        out.set(row, bytes.getDouble());
      }
    } else if (type == Type.FLOAT && deltas == null) {
      for (int row = from; row < to; row++) {
        out.set(row, bytes.getFloat());
      }
    } else {
      for (int row = from; row < to; row++) {
        readOther(out, row);
      }
    }
  }

  private void readOther(CellColumn out, int row) {
    switch (type) {
      case BOOLEAN ->
          out.set(
              row, Boolean.toString((bytes.get((int) (truths >> 3)) >> (truths++ & 7) & 1) != 0));
      case INT32 ->
          meaning.set(out, row, deltas != null ? deltas.reader.readInteger() : bytes.getInt());
      case INT64 ->
          meaning.set(out, row, deltas != null ? deltas.reader.readLong() : bytes.getLong());
      default ->
          out.set(
              row,
              meaning.cell(
                  deltas != null
                      ? deltas.reader.readBytes().getBytes()
                      : take(type == Type.BYTE_ARRAY ? bytes.getInt() : fixedLength)));
    }
  }

  private byte[] take(int length) {
    byte[] value = new byte[Objects.checkIndex(length, bytes.remaining() + 1)];
    bytes.get(value);
    return value;
  }

  /** A class of its own, so that the library is loaded only for files that need it. */
  private static final class Deltas {
    final ValuesReader reader;

    Deltas(Encoding encoding, ByteBuffer bytes) throws IOException {
      this.reader =
          switch (encoding) {
            case DELTA_BINARY_PACKED -> new DeltaBinaryPackingValuesReader();
            case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthByteArrayValuesReader();
            case DELTA_BYTE_ARRAY -> new DeltaByteArrayReader();
            default -> throw new IOException("the encoding " + encoding);
          };
      if (bytes.hasRemaining()) {
        reader.initFromPage(0, ByteBufferInputStream.wrap(bytes));
      }
    }
  }
}
