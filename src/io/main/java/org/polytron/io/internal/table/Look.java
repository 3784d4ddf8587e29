package org.polytron.io.internal.table;

/** How closely a pass looks at a column. Each takes in what those before it do. */
public enum Look {
  /** Its cells are not even read. */
  NONE,
  /** They are read, and not summed up. */
  CELLS,
  /** Those that are no plain numbers are summed up. */
  WORDS,
  NUMBERS,
  /** Numbers are values like any other, as they are written. */
  SPELLINGS;

  public boolean covers(Look other) {
    return compareTo(other) >= 0;
  }
}
