package org.polytron.io.internal.csv;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;

/** A spelling in one column, as bytes, with what it means. A parser decodes each only once. */
final class Cell {
  int column;
  boolean quoted;
  String text = "";

  /** A number, NaN if it is missing, or a category's place, -1 if it has none. */
  double value;

  @Nullable String label;
  long group;
  @Nullable InvalidDataException fault;

  /** How often it has been met in the chunk at hand. */
  long count;

  private byte[] bytes = new byte[0];
  private int from;
  private int to;
  private int hash;

  /** Makes this the cell that has just been scanned, without copying, to look it up by. */
  Cell point(int column, byte[] bytes, CsvCells cells) {
    this.column = column;
    this.quoted = cells.quoted;
    this.bytes = bytes;
    this.from = cells.from;
    this.to = cells.to;
    int sum = column;
    for (int at = from; at < to; at++) {
      sum = 257 * sum + bytes[at];
    }
    hash = sum * 0x9e3779b9;
    return this;
  }

  /** Takes a copy of the bytes, so that it outlives their chunk. */
  Cell detach() {
    bytes = Arrays.copyOfRange(bytes, from, to);
    from = 0;
    to = bytes.length;
    return this;
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Cell that)
        || column != that.column
        || quoted != that.quoted
        || to - from != that.to - that.from) {
      return false;
    }
    for (int i = 0; i < to - from; i++) {
      if (bytes[from + i] != that.bytes[that.from + i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
