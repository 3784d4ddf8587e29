package org.polytron.internal.math;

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
    this.highRange = Maths.ceilDiv(size, 1L << lowBits);
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Seeds.derive(seed, i);
    }
  }

  /** The index at a position of the shuffled order. */
  @Override
  public long applyAsLong(long position) {
    long index = Objects.checkIndex(position, size);
    do {
      for (int round = 0; round < ROUNDS; round++) {
        index = round(index, keys[2 * round], keys[2 * round + 1], lowBits, highRange);
      }
    } while (index >= size);
    return index;
  }

  /** The same for consecutive positions. Round by round, the loop has no chain to wait for. */
  public void fill(long[] indices, long from, int count) {
    Objects.checkFromIndexSize(from, count, size);
    for (int i = 0; i < count; i++) {
      indices[i] = from + i;
    }
    for (int round = 0; round < ROUNDS; round++) {
      roundAll(indices, count, keys[2 * round], keys[2 * round + 1], lowBits, highRange);
    }
    for (int i = 0; i < count; i++) {
      if (indices[i] >= size) {
        indices[i] = applyAsLong(from + i);
      }
    }
  }

  private static void roundAll(
      long[] indices, int count, long lowKey, long highKey, int lowBits, long highRange) {
    for (int i = 0; i < count; i++) {
      indices[i] = round(indices[i], lowKey, highKey, lowBits, highRange);
    }
  }

  private static long round(long index, long lowKey, long highKey, int lowBits, long highRange) {
    long high = index >>> lowBits;
    long low = (index ^ hash(high + lowKey)) & ((1L << lowBits) - 1);
    high += (hash(low + highKey) * highRange >>> 32) - highRange;
    return (high + (high >> 63 & highRange)) << lowBits | low;
  }

  private static long hash(long value) {
    long bits = value * 0xbf58476d1ce4e5b9L;
    return (bits ^ bits >>> 32) * 0x94d049bb133111ebL >>> 32;
  }
}
