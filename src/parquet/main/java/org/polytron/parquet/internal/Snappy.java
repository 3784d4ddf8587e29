package org.polytron.parquet.internal;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Unpacks a block of Snappy. The libraries for it use native code or Unsafe, or are several times
 * as slow.
 */
final class Snappy {
  /** The longest literal whose length its tag holds. */
  private static final int SHORT = 60;

  private Snappy() {}

  /**
   * Fills a page and returns the size that the block has. Short pieces are copied as one word,
   * whose excess the next overwrites. Damage shows as an exception.
   */
  static int unpack(ByteBuffer packed, ByteBuffer page) throws IOException {
    int size = PackedInts.varint(packed);
    if (size != page.limit()) {
      return size;
    }
    byte[] bytes = packed.array();
    byte[] out = page.array();
    int in = packed.position();
    int at = 0;
    for (int length; at < size; at += length) {
      int tag = bytes[in++] & 0xff;
      int kind = tag & 3;
      length = (tag >> 2) + 1;
      if (kind == 0) {
        int extra = Math.max(0, length - SHORT);
        length = extra == 0 ? length : littleEndian(bytes, in, extra) + 1;
        if (length > 0 && length <= Long.BYTES) {
          Pages.WORDS.set(out, at, (long) Pages.WORDS.get(bytes, in + extra));
        } else {
          System.arraycopy(bytes, in + extra, out, at, length);
        }
        in += extra + length;
      } else {
        int extra = kind == 3 ? 4 : kind;
        length = kind == 1 ? 4 + (tag >> 2 & 7) : length;
        repeat(out, at, littleEndian(bytes, in, extra) + (kind == 1 ? tag >> 5 << 8 : 0), length);
        in += extra;
      }
    }
    return in == packed.limit() ? at : -1;
  }

  private static int littleEndian(byte[] bytes, int at, int count) {
    int word = (int) (long) Pages.WORDS.get(bytes, at);
    return word & -1 >>> Integer.SIZE - Byte.SIZE * count;
  }

  /** Copies earlier bytes, which may run on into the new ones. */
  private static void repeat(byte[] out, int at, int back, int length) throws IOException {
    if (back <= 0) {
      throw new IOException("a page refers to bytes that it lacks");
    }
    if (back >= length && length <= Long.BYTES) {
      Pages.WORDS.set(out, at, (long) Pages.WORDS.get(out, at - back));
      return;
    }
    for (int done = 0, count; done < length; done += count) {
      count = Math.min(length - done, back + done);
      System.arraycopy(out, at - back, out, at + done, count);
    }
  }
}
