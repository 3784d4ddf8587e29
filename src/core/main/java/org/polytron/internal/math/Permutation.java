package org.polytron.internal.math;

import java.util.Objects;
import java.util.function.LongUnaryOperator;

/**
 * A seeded shuffle of 0 to size - 1: a Feistel network on a position's high and low halves, applied
 * again in the rare case that it lands past the end. Its hashes are in tables of about the root of
 * the size.
 */
public final class Permutation implements LongUnaryOperator {
  private static final int ROUNDS = 3;

  private final long size;
  private final int lowBits;
  private final int highRange;

  /** For each high half and round, the bits to flip in the low half. */
  private final int[] flips;

  /** For each low half and round, what to add to the high half, less its range. */
  private final int[] shifts;

  public Permutation(long size, long seed) {
    this.size = size;
    this.lowBits = (Long.SIZE - Long.numberOfLeadingZeros(size)) / 2;
    this.highRange = Math.toIntExact(Math.ceilDiv(size, 1L << lowBits));
    this.flips = new int[Math.multiplyExact(ROUNDS, highRange)];
    this.shifts = new int[ROUNDS << lowBits];
    for (int round = 0; round < ROUNDS; round++) {
      long lowKey = Seeds.derive(seed, 2L * round);
      long highKey = Seeds.derive(seed, 2L * round + 1);
      for (int high = 0; high < highRange; high++) {
        flips[ROUNDS * high + round] = (int) hash(high + lowKey) & ((1 << lowBits) - 1);
      }
      for (int low = 0; low < 1 << lowBits; low++) {
        shifts[ROUNDS * low + round] = (int) (hash(low + highKey) * highRange >>> 32) - highRange;
      }
    }
  }

  /** The index at a position of the shuffled order. */
  @Override
  public long applyAsLong(long position) {
    long index = Objects.checkIndex(position, size);
    do {
      index = scramble(index);
    } while (index >= size);
    return index;
  }

  /** The same for consecutive positions. */
  public void fill(long[] indices, long from, int count) {
    Objects.checkFromIndexSize(from, count, size);
    for (int i = 0; i < count; i++) {
      long index = scramble(from + i);
      indices[i] = index < size ? index : applyAsLong(from + i);
    }
  }

  private long scramble(long index) {
    int high = (int) (index >>> lowBits);
    int low = (int) index & ((1 << lowBits) - 1);
    for (int round = 0; round < ROUNDS; round++) {
      low ^= flips[ROUNDS * high + round];
      high += shifts[ROUNDS * low + round];
      high += high >> 31 & highRange;
    }
    return (long) high << lowBits | low;
  }

  private static long hash(long value) {
    long bits = value * 0xbf58476d1ce4e5b9L;
    return (bits ^ bits >>> 32) * 0x94d049bb133111ebL >>> 32;
  }
}
