package org.polytron.io.internal.source;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.polytron.internal.text.Text;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** The compressions, known by their first bytes. A library is loaded only when its turn comes. */
enum Compression {
  NONE,
  GZIP,
  BZIP2,
  XZ;

  static final int MAGIC_BYTES = 6;
  private static final int BUFFER = 1 << 16;

  static Compression of(byte[] first) {
    if (Text.startsWith(first, 0, "\u001f\u008b")) {
      return GZIP;
    }
    if (Text.startsWith(first, 0, "BZh") && first.length > 3 && Text.isDigit(first[3])) {
      return BZIP2;
    }
    return Text.startsWith(first, 0, "\u00fd7zXZ\0") ? XZ : NONE;
  }

  InputStream open(InputStream in) throws IOException {
    if (this == GZIP) {
      return Gzip.open(new BufferedInputStream(in, BUFFER));
    }
    if (this == BZIP2) {
      return Bzip2.open(new BufferedInputStream(in, BUFFER));
    }
    return this == XZ ? Xz.open(new BufferedInputStream(in, BUFFER)) : in;
  }

  /** Why a stream of this compression has failed. */
  String explain(IOException fault) {
    if (this == XZ && fault instanceof MemoryLimitException limit) {
      return "unpacking this XZ archive takes "
          + ((limit.getMemoryNeeded() >> 10) + 1)
          + " MB, which is over half of the heap; raise -Xmx (in JAVA_OPTS on the command line)";
    }
    return "the "
        + this
        + " archive is truncated or damaged"
        + (fault.getMessage() == null ? "" : " (" + fault.getMessage() + ")");
  }

  /** The JDK's reader would end quietly at a later member whose header is damaged. */
  private static final class Gzip {
    static InputStream open(InputStream in) throws IOException {
      return GzipCompressorInputStream.builder()
          .setInputStream(in)
          .setDecompressConcatenated(true)
          .get();
    }
  }

  private static final class Bzip2 {
    static InputStream open(InputStream in) throws IOException {
      return new BZip2CompressorInputStream(in, true);
    }
  }

  private static final class Xz {
    static InputStream open(InputStream in) throws IOException {
      long halfHeapKilobytes = Runtime.getRuntime().maxMemory() >> 11;
      return new XZInputStream(in, (int) Math.min(halfHeapKilobytes, Integer.MAX_VALUE));
    }
  }
}
