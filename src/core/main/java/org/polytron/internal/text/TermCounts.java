package org.polytron.internal.text;

/** Counts one text's terms, and lists them in order without sorting. One thread reuses it. */
final class TermCounts {
  /** 1 + log(count). A count stops at the last of these. */
  private static final double[] DAMPED = new double[Byte.MAX_VALUE + 1];

  static {
    for (int count = 1; count < DAMPED.length; count++) {
      DAMPED[count] = 1 + StrictMath.log(count);
    }
  }

  final Tokens tokens = new Tokens();
  private byte[] counts = new byte[0];

  /** A bit for each term that has a count, and one for each of those longs that is not 0. */
  private long[] marks = new long[0];

  private long[] summary = new long[0];

  void reserve(int terms) {
    if (counts.length < terms) {
      counts = new byte[terms];
      marks = new long[terms / Long.SIZE + 1];
      summary = new long[marks.length / Long.SIZE + 1];
    }
  }

  /** Counts a term, unless it is -1. */
  void add(int term) {
    if (term >= 0) {
      counts[term] = (byte) Math.min(counts[term] + 1, Byte.MAX_VALUE);
      marks[term >>> 6] |= 1L << term;
      summary[term >>> 12] |= 1L << (term >>> 6);
    }
  }

  /** Adds each term's damped count times its weight to a row, and starts afresh. */
  void drain(float[] weights, int firstFeature, CellRow row) {
    for (int s = 0; s < summary.length; s++) {
      for (; summary[s] != 0; summary[s] &= summary[s] - 1) {
        int m = s * Long.SIZE + Long.numberOfTrailingZeros(summary[s]);
        for (long bits = marks[m]; bits != 0; bits &= bits - 1) {
          int term = m * Long.SIZE + Long.numberOfTrailingZeros(bits);
          row.add(firstFeature + term, DAMPED[counts[term]] * weights[term]);
          counts[term] = 0;
        }
        marks[m] = 0;
      }
    }
  }
}
