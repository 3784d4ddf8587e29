package org.polytron.internal.text;

import java.util.Arrays;

/** Numbers hashes from 0 as they are added, in open addressing with no object for an entry. */
final class HashNumbers {
  /** Each slot's number and 1, or 0 if it is free. */
  private int[] slots = new int[64];

  private long[] hashes = new long[32];
  private int size;

  int size() {
    return size;
  }

  /** A hash's number, or -1. */
  int find(long hash) {
    return slots[slot(hash)] - 1;
  }

  /** A hash's number, which is the next one if the hash is new. */
  int add(long hash) {
    int slot = slot(hash);
    if (slots[slot] > 0) {
      return slots[slot] - 1;
    }
    hashes[size++] = hash;
    slots[slot] = size;
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * size);
      slots = new int[4 * size];
      for (int number = 0; number < size; number++) {
        slots[slot(hashes[number])] = number + 1;
      }
    }
    return size - 1;
  }

  private int slot(long hash) {
    int mask = slots.length - 1;
    int slot = (int) (hash >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] > 0 && hashes[slots[slot] - 1] != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
