package org.polytron.internal.cells;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.CellRow;

/** What the cells of one of a model's columns mean, in every kind of table alike. Immutable. */
public final class CellDecoder {
  /** The category of missing cells. */
  public static final String MISSING = "?";

  /** The category, in a column that has it, of all the values that have none of their own. */
  public static final String RARE = "(rare)";

  private static final List<String> FALSE = List.of("0", "false", "no");
  private static final List<String> TRUE = List.of("1", "true", "yes");

  /** What a cell was to its column. */
  public enum Outcome {
    KNOWN,
    MISSING,
    UNSEEN
  }

  public final Schema.Column column;

  /** The place in a row of this column's first feature. */
  public final int firstFeature;

  /** Whether any number within the limit is its feature as it stands. */
  public final boolean takesPlainNumbers;

  private final Notation notation;
  private final List<String> marks;
  private final double[] numericMarks;
  private final @Nullable Labels categories;
  private final int rare;

  /** The categories that are found by their spelling alone. */
  private final Map<String, Integer> exact = new HashMap<>();

  /** Made when it is first needed, since a vocabulary takes time to index. */
  private volatile @Nullable Reading reading;

  private CellDecoder(
      Schema.Column column, int first, Notation notation, List<String> marks, double[] numeric) {
    this.firstFeature = first;
    this.column = column;
    this.notation = notation;
    this.marks = marks;
    this.numericMarks = numeric;
    this.takesPlainNumbers = column.isNumber() && numeric.length == 0;
    this.categories = column.categories().isEmpty() ? null : new Labels(column.categories());
    this.rare = column.categories().indexOf(RARE);
    for (int c = 0; categories != null && c < categories.size(); c++) {
      if (categories.size() == column.categories().size()
          && !isMissing(column.categories().get(c))) {
        exact.put(column.categories().get(c), c);
      }
    }
  }

  /** A decoder for each of a table's columns, whose numbers are written as in training. */
  public static CellDecoder[] of(Schema.Table table) {
    return of(table, Notation.of(table.layout().decimal(), table.layout().delimiter()));
  }

  /** The same for numbers in this notation. */
  public static CellDecoder[] of(Schema.Table table, Notation notation) {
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
      decoders[c] = new CellDecoder(table.columns().get(c), first, notation, marks, numeric);
      first += table.columns().get(c).features();
    }
    return decoders;
  }

  /** Whether a mark is a word, such as NA, which quotes make a name of. */
  public static boolean mayBeName(String mark) {
    boolean letters = !mark.isEmpty();
    for (int i = 0; letters && i < mark.length(); i++) {
      letters = Character.isLetter(mark.charAt(i));
    }
    return letters;
  }

  /** The numbers, such as -999, that mark a missing cell among numbers. */
  public double[] numericMarks() {
    return numericMarks.clone();
  }

  /** Whether values that it does not know share a feature. */
  public boolean pools() {
    return rare >= 0;
  }

  /** Whether a cell is plainly a value of this column. */
  public boolean fits(String cell) {
    if (isMissing(cell)) {
      return false;
    }
    return column.isNumber()
        ? Notation.readings(cell) != 0
        : category(cell, true) >= 0 || (column.content() != null && reading().fits(cell));
  }

  /**
   * Adds the features of one of {@link Cells}, or throws an InvalidDataException.
   *
   * @param quoted whether text stood in quotes, or was a string by its type
   */
  public Outcome add(Object cell, boolean quoted, CellRow row) {
    if (column.isNumber()) {
      double value = number(cell);
      row.add(firstFeature, value);
      return Double.isNaN(value) ? Outcome.MISSING : Outcome.KNOWN;
    }
    int category = categories == null ? -1 : category(Cells.spell(cell), quoted);
    if (category >= 0 || rare >= 0) {
      row.add(firstFeature + (category >= 0 ? category : rare), 1);
    }
    if (column.content() == null) {
      return category >= 0 ? Outcome.KNOWN : isGap(cell) ? Outcome.MISSING : Outcome.UNSEEN;
    }
    int first = firstFeature + column.categories().size();
    if (isGap(cell)) {
      reading().addMissing(first, row);
      return Outcome.MISSING;
    }
    return reading().add(cell, first, row) ? Outcome.KNOWN : Outcome.UNSEEN;
  }

  /**
   * A short cut for the usual Java values: adds a plain number, or a category as training spelt it,
   * and else returns false.
   */
  boolean addPlain(@Nullable Object value, CellRow row) {
    if (takesPlainNumbers) {
      double number =
          value instanceof Double || value instanceof Integer
              ? ((Number) value).doubleValue()
              : Double.NaN;
      if (Math.abs(number) <= Limits.MAX_VALUE) {
        row.add(firstFeature, number);
        return true;
      }
      return false;
    }
    Integer category =
        value instanceof String && column.content() == null ? exact.get(value) : null;
    if (category != null) {
      row.add(firstFeature + category, 1);
    }
    return category != null;
  }

  private Reading reading() {
    Reading made = reading;
    if (made == null) {
      made = Reading.of(Objects.requireNonNull(column.content()), notation);
      reading = made;
    }
    return made;
  }

  private boolean isGap(Object cell) {
    return cell instanceof String text
        ? isMissing(text)
        : cell instanceof Double number && isMark(number);
  }

  private boolean isMark(double value) {
    for (double mark : numericMarks) {
      if (value == mark) {
        return true;
      }
    }
    return false;
  }

  public boolean isMissing(String cell) {
    boolean names =
        column.content() == null
            ? !column.isNumber()
            : column.content() instanceof Schema.Words || column.content() instanceof Schema.Tags;
    return cell.isEmpty()
        || marks.contains(cell)
        || column.missing().contains(cell)
        || (!names && Notation.isMissingNumber(cell));
  }

  /** A cell's place among the categories, or -1. */
  public int category(String cell, boolean quoted) {
    Integer plain = exact.get(cell);
    if (plain != null || categories == null) {
      return plain == null ? -1 : plain;
    }
    if (isMissing(cell)
        && !(column.categories().contains(cell) && (quoted || !column.missing().contains(cell)))) {
      return categories.indexOf(MISSING);
    }
    int found = categories.indexOf(cell);
    if (found < 0 && cell.length() == 1) {
      String upper = cell.toUpperCase(Locale.ROOT);
      found = categories.indexOf(upper.equals(cell) ? cell.toLowerCase(Locale.ROOT) : upper);
    }
    return found >= 0 ? found : truthCategory(categories, Labels.key(cell));
  }

  /** Between the two sides of a truth, any way to write one finds it. */
  private static int truthCategory(Labels known, String key) {
    for (int way = 0; way < TRUE.size() && (TRUE.contains(key) || FALSE.contains(key)); way++) {
      int yes = known.indexOf(TRUE.get(way));
      int no = known.indexOf(FALSE.get(way));
      if (yes >= 0 && no >= 0) {
        return TRUE.contains(key) ? yes : no;
      }
    }
    return -1;
  }

  /** A cell's number, or NaN if it is missing. */
  private double number(Object cell) {
    double value;
    if (cell instanceof Double number) {
      value = number;
    } else if (!(cell instanceof String text)) {
      throw Cells.expected("a number", cell);
    } else if (isMissing(text)) {
      return Double.NaN;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return text.equalsIgnoreCase("true") ? 1 : 0;
    } else {
      value = notation.read(text);
    }
    if (Math.abs(value) > Limits.MAX_VALUE) {
      throw Cells.expected("a finite number within 1.7e38 of 0", cell);
    }
    return isMark(value) ? Double.NaN : value;
  }
}
