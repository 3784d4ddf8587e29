package org.polytron.internal.cells;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;

/** Lists of numbers in square or curly brackets, with commas or blanks between them. */
public record NumberList(int length) implements Expansion {
  /** The numbers that a cell lists, before any item that is none; 0 if it is no list. */
  public static int lengthOf(String cell) {
    CellRow row = new CellRow(new Decimals('.'));
    return isBracketed(cell) ? Math.abs(parse(cell, 0, row)) : 0;
  }

  private static boolean isBracketed(String cell) {
    return (cell.startsWith("[") && cell.endsWith("]"))
        || (cell.startsWith("{") && cell.endsWith("}"));
  }

  @Override
  public boolean fits(String cell) {
    return lengthOf(cell) == length;
  }

  @Override
  public void addMissing(int firstFeature, CellRow row) {
    for (int j = 0; j < length; j++) {
      row.add(firstFeature + j, Double.NaN);
    }
  }

  @Override
  public void add(String cell, int firstFeature, CellRow row) {
    if (cell.equals("[]")) {
      addMissing(firstFeature, row);
      return;
    }
    int found = isBracketed(cell) ? parse(cell, firstFeature, row) : 0;
    if (found != length || cell.contains("...")) {
      throw new InvalidDataException(
          "expected a list of "
              + Text.count(length, "number")
              + ", found "
              + (cell.contains("...")
                  ? "one that was cut short with '...' when it was written"
                  : found > 0 ? "one of " + found : Text.quote(cell)));
    }
  }

  /** Adds the items, and returns their number; negated if one follows that is no number. */
  private static int parse(String cell, int firstFeature, CellRow row) {
    byte[] bytes = cell.getBytes(ISO_8859_1);
    int last = bytes.length - 1;
    int count = 0;
    for (int at = skipBlanks(bytes, 1); at < last; count++) {
      double value = row.decimals.parse(bytes, at);
      int end = row.decimals.end;
      if (!(Math.abs(value) <= Limits.MAX_VALUE)
          || (end < last && bytes[end] > ' ' && bytes[end] != ',')) {
        end = at;
        while (end < last && bytes[end] > ' ' && bytes[end] != ',') {
          end++;
        }
        if (!Notation.isMissingNumber(new String(bytes, at, end - at, ISO_8859_1))
            || bytes[end] < 0) {
          return -count;
        }
        value = Double.NaN;
      }
      row.add(firstFeature + count, value);
      at = skipBlanks(bytes, end);
      at = bytes[at] == ',' ? skipBlanks(bytes, at + 1) : at;
    }
    return count;
  }

  private static int skipBlanks(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] >= 0 && bytes[at] <= ' ') {
      at++;
    }
    return at;
  }
}
