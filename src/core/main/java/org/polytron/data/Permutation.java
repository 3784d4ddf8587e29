package org.polytron.data;

import java.util.Objects;
import java.util.function.LongUnaryOperator;

/**
 * A seeded shuffle of 0 to size - 1 that takes no memory: a Feistel network on a position's high
 * and low halves, applied again in the rare case that it lands past the end.
 */
public final class Permutation implements LongUnaryOperator {
  private static final int ROUNDS = 3;

  private final long size;
  private final int lowBits;
  private final long highRange;
  private final long[] keys = new long[2 * ROUNDS];

  public Permutation(long size, long seed) {
    this.size = size;
    this.lowBits = (Long.SIZE - Long.numberOfLeadingZeros(size)) / 2;
    this.highRange = Math.ceilDiv(size, 1L << lowBits);
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Seeds.derive(seed, i);
    }
  }

  /** The index at a position of the shuffled order. */
  @Override
  public long applyAsLong(long position) {
    long lowMask = (1L << lowBits) - 1;
    long index = Objects.checkIndex(position, size);
    do {
      long low = index & lowMask;
      long high = index >>> lowBits;
      for (int round = 0; round < ROUNDS; round++) {
        low ^= hash(high + keys[2 * round]) & lowMask;
        high += (hash(low + keys[2 * round + 1]) * highRange >>> 32) - highRange;
        high += high >> 63 & highRange;
      }
      index = high << lowBits | low;
    } while (index >= size);
    return index;
  }

  private static long hash(long value) {
    long bits = value * 0xbf58476d1ce4e5b9L;
    return (bits ^ bits >>> 32) * 0x94d049bb133111ebL >>> 32;
  }
}
