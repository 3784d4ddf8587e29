package org.polytron.parquet.internal;

import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.polytron.data.InvalidDataException;

/** Unpacks pages in pure Java. */
final class Codecs {
  private Codecs() {}

  /** Unpacks the rest of some bytes, which must fill a page up to its limit. */
  static void unpack(CompressionCodec codec, ByteBuffer packed, ByteBuffer page)
      throws IOException {
    int size =
        switch (codec) {
          case SNAPPY -> Snappy.unpack(packed, page);
          case ZSTD -> Zstandard.unpack(packed, page);
          default -> Streams.unpack(codec, packed, page);
        };
    if (size != page.limit()) {
      throw new IOException("a page has another size than it claims");
    }
  }

  /** Each library is loaded only when its turn comes. */
  private static final class Zstandard {
    static int unpack(ByteBuffer packed, ByteBuffer page) {
      try {
        return new ZstdDecompressor()
            .decompress(
                packed.array(),
                packed.position(),
                packed.remaining(),
                page.array(),
                0,
                page.limit());
      } catch (UnsupportedOperationException | LinkageError e) {
        throw new InvalidDataException(
            "unpacking Zstandard needs sun.misc.Unsafe, which this JVM denies; start Java with --sun-misc-unsafe-memory-access=allow, or save the file with Snappy",
            e);
      }
    }
  }

  private static final class Streams {
    static int unpack(CompressionCodec codec, ByteBuffer packed, ByteBuffer page)
        throws IOException {
      InputStream bytes =
          new ByteArrayInputStream(packed.array(), packed.position(), packed.remaining());
      return switch (codec) {
        case GZIP -> take(new GZIPInputStream(bytes, 1 << 16), page, 0);
        case BROTLI -> take(new BrotliInputStream(bytes), page, 0);
        case LZ4 -> oldLz4(packed.slice(), page);
        case LZ4_RAW -> take(new BlockLZ4CompressorInputStream(bytes), page, 0);
        default ->
            throw new InvalidDataException(
                "the Parquet file is compressed with "
                    + codec
                    + "; save it with Snappy or Zstandard");
      };
    }

    /** Under this name Hadoop puts each block after its two sizes, and other writers do not. */
    private static int oldLz4(ByteBuffer frames, ByteBuffer page) throws IOException {
      boolean framed =
          frames.limit() >= Long.BYTES
              && Integer.compareUnsigned(frames.getInt(0), page.limit()) <= 0;
      int size = 0;
      for (int start = framed ? Long.BYTES : 0, length;
          start < frames.limit();
          start += length + Long.BYTES) {
        length =
            framed
                ? Objects.checkIndex(frames.getInt(start - Integer.BYTES), frames.limit())
                : frames.limit();
        size =
            take(
                new BlockLZ4CompressorInputStream(
                    new ByteArrayInputStream(frames.array(), frames.arrayOffset() + start, length)),
                page,
                size);
      }
      return size;
    }

    /** Returns where the bytes end. Reading past the end makes a stream compare its checksum. */
    private static int take(InputStream stream, ByteBuffer page, int at) throws IOException {
      try (stream) {
        return at + stream.readNBytes(page.array(), at, page.limit() + 1 - at);
      }
    }
  }
}
