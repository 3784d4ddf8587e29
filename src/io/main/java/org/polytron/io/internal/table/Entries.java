package org.polytron.io.internal.table;

import java.util.Arrays;

/**
 * The dictionary of one part of a table: its cells that are no plain numbers, each of one column
 * and with its count. What recurs is decoded and given its meaning only once.
 */
public final class Entries {
  /** Longer text hardly recurs, and is not looked up. */
  private static final int LONGEST_KEY = 128;

  /** An entry's ints, side by side: its column twice and 1 if it is quoted, and what follows. */
  private static final int KEY = 0;

  private static final int HASH = 1;
  private static final int COUNT = 2;
  private static final int FROM = 3;
  private static final int LENGTH = 4;
  private static final int INTS = 5;

  /** Each slot's entry and 1, or 0 if it is free. */
  private int[] slots = new int[64];

  private int[] ints = new int[16 * INTS];
  private Object[] values = new Object[16];
  private int size;

  public int size() {
    return size;
  }

  /** One of {@link Cells}. */
  public Object value(int entry) {
    return values[entry];
  }

  public int column(int entry) {
    return ints[entry * INTS + KEY] >> 1;
  }

  /** Whether text stood in quotes, or was a string by its type. */
  public boolean isQuoted(int entry) {
    return (ints[entry * INTS + KEY] & 1) != 0;
  }

  /** The cells so far that are this entry. */
  public int count(int entry) {
    return ints[entry * INTS + COUNT];
  }

  /**
   * Counts text in bytes that last as long as the part, and returns its entry. If that is new, it
   * is returned as ~entry, and is to be {@link #define defined}.
   */
  public int add(int column, byte[] bytes, int from, int to, boolean quoted) {
    int key = 2 * column + (quoted ? 1 : 0);
    int length = to - from;
    int hash = key;
    for (int at = from; at < to && length <= LONGEST_KEY; at++) {
      hash = 257 * hash + bytes[at];
    }
    hash = (length <= LONGEST_KEY ? hash : from) * 0x9e3779b9;
    int slot = slot(hash);
    for (int entry; (entry = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
      int at = entry * INTS;
      if (ints[at + HASH] == hash
          && ints[at + KEY] == key
          && ints[at + LENGTH] == length
          && isSame(bytes, ints[at + FROM], from, length)) {
        ints[at + COUNT]++;
        return entry;
      }
    }
    int entry = enter(slot, key, hash, "");
    ints[entry * INTS + FROM] = from;
    ints[entry * INTS + LENGTH] = length;
    return ~entry;
  }

  /** Most cells are too short for a library's comparison to pay. */
  private static boolean isSame(byte[] bytes, int one, int other, int length) {
    int at = 0;
    while (at < length && bytes[one + at] == bytes[other + at]) {
      at++;
    }
    return at == length;
  }

  /** Says what a new entry's bytes are. */
  public void define(int entry, Object cell) {
    values[entry] = cell;
  }

  /** Gives up a new entry whose bytes are no text, so that each such cell is refused. */
  public void forget(int entry) {
    ints[entry * INTS + LENGTH] = -1;
  }

  /** Counts one of {@link Cells}, and returns its entry. */
  @SuppressWarnings("ReferenceEquality")
  int add(int column, Object cell) {
    int key = 2 * column + 1;
    boolean byValue =
        cell instanceof String text ? text.length() <= LONGEST_KEY : cell instanceof Double;
    int hash = ((byValue ? cell.hashCode() : System.identityHashCode(cell)) + key) * 0x9e3779b9;
    int slot = slot(hash);
    for (int entry; (entry = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
      if (ints[entry * INTS + KEY] == key
          && (values[entry] == cell
              || (ints[entry * INTS + HASH] == hash && values[entry].equals(cell)))) {
        ints[entry * INTS + COUNT]++;
        return entry;
      }
    }
    return enter(slot, key, hash, cell);
  }

  private int slot(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  private int enter(int slot, int key, int hash, Object cell) {
    int entry = size++;
    slots[slot] = size;
    values[entry] = cell;
    ints[entry * INTS + KEY] = key;
    ints[entry * INTS + HASH] = hash;
    ints[entry * INTS + COUNT] = 1;
    if (size == values.length) {
      grow();
    }
    return entry;
  }

  private void grow() {
    values = Arrays.copyOf(values, 4 * size);
    ints = Arrays.copyOf(ints, 4 * size * INTS);
    slots = new int[4 * values.length];
    for (int entry = 0; entry < size; entry++) {
      int slot = slot(ints[entry * INTS + HASH]);
      while (slots[slot] > 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = entry + 1;
    }
  }
}
