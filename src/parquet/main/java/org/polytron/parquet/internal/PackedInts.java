package org.polytron.parquet.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads Parquet's small whole numbers: levels and dictionary indices, in runs or packed by bits.
 */
final class PackedInts {
  private final ByteBuffer bytes;
  private final int width;

  /** What is left of the run at hand, whose numbers are all this one unless they are packed. */
  private int left;

  private int repeated;
  private boolean packed;

  /** In a packed run, the place in the array of the next number's first bit. */
  private long bit;

  /** Numbers of so many bits each. */
  PackedInts(ByteBuffer bytes, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new IllegalArgumentException("numbers have " + width + " bits");
    }
    this.bytes = bytes;
    this.width = width;
    // Numbers of no bits are not stored.
    this.left = width == 0 ? Integer.MAX_VALUE : 0;
  }

  /** The levels up to a highest one that the next so many bytes hold, which it passes. */
  static PackedInts levels(ByteBuffer page, int length, int highest) {
    PackedInts levels =
        new PackedInts(
            page.slice(page.position(), length),
            Integer.SIZE - Integer.numberOfLeadingZeros(highest));
    page.position(page.position() + length);
    return levels;
  }

  /** Overwrites the start of an array with the next numbers. */
  void read(int[] out, int count) {
    for (int at = 0, end; at < count; at = end) {
      if (left == 0) {
        beginRun();
      }
      end = at + Math.min(left, count - at);
      left -= end - at;
      if (packed) {
        unpack(out, at, end);
      } else {
        Arrays.fill(out, at, end, repeated);
      }
    }
  }

  private void beginRun() {
    int header = varint(bytes);
    packed = (header & 1) != 0;
    left = packed ? Math.multiplyExact(header >>> 1, Byte.SIZE) : header >>> 1;
    repeated = 0;
    for (int shift = 0; !packed && shift < width; shift += Byte.SIZE) {
      repeated |= (bytes.get() & 0xff) << shift;
    }
    if (packed) {
      bit = (long) Byte.SIZE * (bytes.arrayOffset() + bytes.position());
      // Some writers cut the last run short.
      bytes.position(
          (int) Math.min(bytes.limit(), bytes.position() + (long) (header >>> 1) * width));
    }
  }

  /** A number in seven bits a byte, the lowest first. */
  static int varint(ByteBuffer bytes) {
    int value = 0;
    for (int shift = 0, b = -1; b < 0; shift += 7) {
      b = bytes.get();
      value |= (b & 0x7f) << shift;
    }
    return value;
  }

  /** Reads whole words, for which a page has {@link Pages#SLACK}. */
  private void unpack(int[] out, int from, int to) {
    byte[] array = bytes.array();
    long at = bit;
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++, at += width) {
      out[i] = (int) ((long) Pages.WORDS.get(array, (int) (at >>> 3)) >>> (at & 7) & mask);
    }
    if (at > (long) Byte.SIZE * (bytes.arrayOffset() + bytes.limit())) {
      throw new IllegalStateException("a page ends before its values do");
    }
    bit = at;
  }
}
