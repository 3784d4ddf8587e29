package org.polytron.io.internal.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Labels;

/** What the cells of one of a model's columns mean, in a file and in a map alike. Immutable. */
public final class CellDecoder {
  /** The category of a text column's missing cells. */
  static final String MISSING = "?";

  /** The place in a row of this column's first feature. */
  public final int firstFeature;

  private final Schema.Column column;
  private final List<String> marks;
  private final double[] numericMarks;
  private final @Nullable Labels categories;

  private CellDecoder(
      Schema.Column column, int firstFeature, List<String> marks, double[] numericMarks) {
    this.firstFeature = firstFeature;
    this.column = column;
    this.marks = marks;
    this.numericMarks = numericMarks;
    this.categories = column.categories().isEmpty() ? null : new Labels(column.categories());
  }

  /** A decoder for each of a table's columns. */
  public static CellDecoder[] of(Schema.Table table) {
    List<String> marks = table.layout().missing();
    double[] numeric = new double[marks.size()];
    int count = 0;
    for (String mark : marks) {
      numeric[count] = Notation.value(mark);
      count += Double.isNaN(numeric[count]) ? 0 : 1;
    }
    numeric = Arrays.copyOf(numeric, count);
    CellDecoder[] decoders = new CellDecoder[table.columns().size()];
    for (int c = 0, first = 0; c < decoders.length; c++) {
      decoders[c] = new CellDecoder(table.columns().get(c), first, marks, numeric);
      first += table.columns().get(c).features();
    }
    return decoders;
  }

  /** Whether a mark is a word, such as NA, which quotes make a name of. */
  static boolean mayBeName(String mark) {
    boolean letters = !mark.isEmpty();
    for (int i = 0; letters && i < mark.length(); i++) {
      letters = Character.isLetter(mark.charAt(i));
    }
    return letters;
  }

  public boolean isText() {
    return categories != null;
  }

  /** Whether a number, such as -999, may mark a missing cell. */
  boolean hasNumericMarks() {
    return numericMarks.length > 0;
  }

  boolean isMissing(String cell) {
    return cell.isEmpty()
        || marks.contains(cell)
        || column.missing().contains(cell)
        || (!isText() && Notation.isMissingNumber(cell));
  }

  /** A cell's place among the categories, or -1. */
  public int category(String cell, boolean quoted) {
    if (categories == null) {
      return -1;
    }
    if (isMissing(cell)
        && !(column.categories().contains(cell) && (quoted || !column.missing().contains(cell)))) {
      return categories.indexOf(MISSING);
    }
    int found = categories.indexOf(cell);
    if (found >= 0 || cell.length() > 1) {
      return found;
    }
    String upper = cell.toUpperCase(Locale.ROOT);
    return categories.indexOf(upper.equals(cell) ? cell.toLowerCase(Locale.ROOT) : upper);
  }

  /** A cell's number, or NaN if it is missing. */
  public double number(String cell, Notation notation) {
    return isMissing(cell) ? Double.NaN : number(notation.read(cell));
  }

  /** A number, or NaN if it marks a missing cell. */
  public double number(double value) {
    for (double mark : numericMarks) {
      if (value == mark) {
        return Double.NaN;
      }
    }
    return value;
  }
}
