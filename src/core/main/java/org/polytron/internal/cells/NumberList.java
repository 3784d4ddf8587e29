package org.polytron.internal.cells;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;

/**
 * A cell that lists numbers, such as an embedding. In text they stand in brackets or bare, between
 * blanks, commas, semicolons, bars or slashes.
 *
 * @param places where the values stand, in ascending order; null if they are all there are
 */
public record NumberList(int length, int @Nullable [] places, double[] values) {
  /** Refuses places that are out of order or out of range. */
  public NumberList {
    boolean sound = values.length == (places == null ? length : places.length);
    for (int p = 0; sound && places != null && p < places.length; p++) {
      sound = places[p] > (p == 0 ? -1 : places[p - 1]) && places[p] < length;
    }
    if (!sound) {
      throw new InvalidDataException("the sparse vector's indices do not fit its size or values");
    }
  }

  /** A list with all of its values. */
  public NumberList(double[] values) {
    this(values.length, null, values);
  }

  /** The numbers that text lists, before any "..."; 0 if it is no list. */
  public static int lengthOf(String text) {
    int count = parse(text, 0, new CellRow(new Decimals('.')));
    return isBracketed(text)
        ? (count < 0 && !text.contains("...") ? 0 : Math.abs(count))
        : count > 1 ? count : 0;
  }

  static boolean isBracketed(String text) {
    int kind = text.length() < 2 ? -1 : "[{(".indexOf(text.charAt(0));
    return kind >= 0 && text.charAt(text.length() - 1) == "]})".charAt(kind);
  }

  /** Adds the items, and returns their number; negated if one follows that is no number. */
  private static int parse(String text, int firstFeature, CellRow row) {
    int bracket = isBracketed(text) ? 1 : 0;
    byte[] bytes = (bracket == 1 ? text : text + "]").getBytes(ISO_8859_1);
    int last = bytes.length - 1;
    int count = 0;
    for (int at = skipBlanks(bytes, bracket); at < last; count++) {
      double value = row.decimals.parse(bytes, at);
      int end = row.decimals.end;
      if (!(Math.abs(value) <= Limits.MAX_VALUE) || (end < last && !parts(bytes[end]))) {
        end = at;
        while (end < last && !parts(bytes[end])) {
          end++;
        }
        if (!Notation.isMissingNumber(text.substring(at, end)) || text.charAt(at) > '~') {
          return -count;
        }
        value = Double.NaN;
      }
      row.add(firstFeature + count, value);
      at = skipBlanks(bytes, end);
      at = at < last && parts(bytes[at]) ? skipBlanks(bytes, at + 1) : at;
    }
    return count;
  }

  private static boolean parts(int b) {
    return b == ',' || (b >= 0 && b <= ' ') || b == ';' || b == '|' || b == '/';
  }

  private static int skipBlanks(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] >= 0 && bytes[at] <= ' ') {
      at++;
    }
    return at;
  }

  /** Whether a value is not whole. */
  public boolean hasFractions() {
    return DoubleStream.of(values).anyMatch(value -> Math.abs(value % 1) > 0);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NumberList that
        && length == that.length
        && Arrays.equals(places, that.places)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(places) + Arrays.hashCode(values);
  }

  /** The values in brackets, and of a sparse list its length and places before them. */
  @Override
  public String toString() {
    String listed =
        DoubleStream.of(values).mapToObj(Cells::spell).collect(Collectors.joining(",", "[", "]"));
    return places == null
        ? listed
        : "(" + length + "," + Arrays.toString(places) + "," + listed + ")";
  }

  /** A feature for each number of lists that all have one length. */
  record Reader(int length) implements Reading {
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
    public boolean add(Object cell, int firstFeature, CellRow row) {
      int found = -1;
      if (cell instanceof NumberList list) {
        found = list.length;
        for (int p = 0; p < list.values.length; p++) {
          row.add(firstFeature + (list.places == null ? p : list.places[p]), list.values[p]);
        }
      } else if (cell instanceof String text && text.contains("...")) {
        throw refusal("one that was cut short with '...' when it was written");
      } else if (cell instanceof String text) {
        found = parse(text, firstFeature, row);
        found = found == 0 && !text.equals("[]") ? -1 : found;
      }
      if (found == 0) {
        addMissing(firstFeature, row);
      } else if (found != length) {
        throw refusal(found > 0 ? "one of " + found : Text.quote(Cells.spell(cell)));
      }
      return true;
    }

    private InvalidDataException refusal(String found) {
      return new InvalidDataException(
          "expected a list of " + Text.count(length, "number") + ", found " + found);
    }
  }
}
