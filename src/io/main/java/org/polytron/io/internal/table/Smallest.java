package org.polytron.io.internal.table;

import java.util.Arrays;

/** The smallest of some longs, in bounded memory and whatever their order. */
final class Smallest {
  private final int kept;
  private final boolean distinct;
  private long[] values = new long[4];
  private int size;

  /** How many at the start are in order. */
  private int sorted;

  /** Keeps so many, and of equal ones only one if they are to be distinct. */
  Smallest(int kept, boolean distinct) {
    this.kept = kept;
    this.distinct = distinct;
  }

  void add(long value) {
    if ((sorted == kept && value >= values[kept - 1])
        || (distinct && Arrays.binarySearch(values, 0, sorted, value) >= 0)) {
      return;
    }
    if (size == values.length) {
      cut();
      values = 2 * size > values.length ? Arrays.copyOf(values, 4 * size) : values;
    }
    values[size++] = value;
  }

  void add(Smallest other) {
    for (int i = 0, count = other.size(); i < count; i++) {
      add(other.values[i]);
    }
  }

  int size() {
    cut();
    return size;
  }

  /** The one at a place in ascending order, below {@link #size}. */
  long get(int place) {
    return values[place];
  }

  private void cut() {
    if (sorted < size) {
      Arrays.sort(values, 0, size);
      sorted = 0;
      for (int i = 0; i < size && sorted < kept; i++) {
        if (!distinct || i == 0 || values[i] != values[sorted - 1]) {
          values[sorted++] = values[i];
        }
      }
      size = sorted;
    }
  }
}
