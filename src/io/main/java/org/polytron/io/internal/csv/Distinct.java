package org.polytron.io.internal.csv;

import java.util.Arrays;
import org.polytron.internal.math.Seeds;

/**
 * Counts different values in bounded memory and in any order alike, by their smallest hashes. The
 * count is exact up to 4096, and within a few percent beyond.
 */
final class Distinct {
  private static final int KEPT = 4096;

  private long[] smallest = new long[2];
  private int size;

  /** A hash of text that is wide enough to tell any file's cells apart. */
  static long hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  void add(long value) {
    long hash = Seeds.derive(0, value) >>> 1;
    if (size == KEPT && hash >= smallest[KEPT - 1]) {
      return;
    }
    int at = -1 - Arrays.binarySearch(smallest, 0, size, hash);
    if (at >= 0) {
      size = Math.min(KEPT, size + 1);
      smallest = size > smallest.length ? Arrays.copyOf(smallest, 2 * smallest.length) : smallest;
      System.arraycopy(smallest, at, smallest, at + 1, size - 1 - at);
      smallest[at] = hash;
    }
  }

  long count() {
    return size < KEPT ? size : Math.max(KEPT, (long) ((KEPT - 1) * 0x1p63 / smallest[KEPT - 1]));
  }
}
