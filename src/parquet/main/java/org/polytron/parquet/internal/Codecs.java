package org.polytron.parquet.internal;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;
import org.polytron.data.InvalidDataException;

/** Unpacks pages in pure Java. The library's own codecs need Hadoop or native code. */
final class Codecs implements CompressionCodecFactory {
  /** Writers aim at pages of about one megabyte. */
  private static final int LARGEST_PAGE = 1 << 29;

  /** How far back Snappy's writers refer. */
  private static final int WINDOW = 1 << 16;

  private interface Unpacker {
    byte[] unpack(byte[] packed, int size) throws IOException;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("Polytron writes no Parquet");
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new Pages(
        switch (codec) {
          case UNCOMPRESSED -> (packed, size) -> packed;
          case SNAPPY ->
              (packed, size) ->
                  take(
                      new SnappyCompressorInputStream(new ByteArrayInputStream(packed), WINDOW),
                      size);
          case ZSTD -> block(new ZstdDecompressor());
          case LZ4_RAW -> block(new Lz4Decompressor());
          case LZ4 -> Codecs::oldLz4;
          case GZIP ->
              (packed, size) ->
                  take(new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 16), size);
          case BROTLI ->
              (packed, size) -> take(new BrotliInputStream(new ByteArrayInputStream(packed)), size);
          default ->
              throw new InvalidDataException(
                  "the Parquet file is compressed with "
                      + codec
                      + "; save it with Snappy or Zstandard");
        });
  }

  private static Unpacker block(Decompressor decompressor) {
    return (packed, size) -> {
      byte[] page = new byte[size];
      int count = decompressor.decompress(packed, 0, packed.length, page, 0, size);
      return count == size ? page : Arrays.copyOf(page, count);
    };
  }

  /** Under this name Hadoop frames its blocks, each after its size, and other writers do not. */
  private static byte[] oldLz4(byte[] packed, int size) throws IOException {
    boolean framed =
        packed.length >= 8 && Integer.compareUnsigned(ByteBuffer.wrap(packed).getInt(), size) <= 0;
    return framed
        ? take(new Lz4HadoopStreams().createInputStream(new ByteArrayInputStream(packed)), size)
        : block(new Lz4Decompressor()).unpack(packed, size);
  }

  /** Reading past the end makes a stream compare its checksum. */
  private static byte[] take(InputStream stream, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(size + 1);
    }
  }

  @Override
  public void release() {
    // Nothing is pooled.
  }

  private record Pages(Unpacker unpacker) implements BytesInputDecompressor {
    @Override
    public BytesInput decompress(BytesInput packed, int size) throws IOException {
      if (size < 0 || size > LARGEST_PAGE) {
        throw new InvalidDataException(
            "a page of the Parquet file is past the limit of " + (LARGEST_PAGE >> 20) + " MB");
      }
      byte[] page =
          size == 0 ? new byte[0] : unpacker.unpack(packed.toInputStream().readAllBytes(), size);
      if (page.length != size) {
        throw new IOException("a page has another size than it claims");
      }
      return BytesInput.from(page);
    }

    @Override
    public void decompress(ByteBuffer packed, int packedSize, ByteBuffer page, int size) {
      throw new UnsupportedOperationException("pages are on the heap");
    }

    @Override
    public void release() {
      // Nothing is pooled.
    }
  }
}
