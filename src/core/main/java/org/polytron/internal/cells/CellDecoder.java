package org.polytron.internal.cells;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Labels;

/** What the cells of one of a model's columns mean, in a file and in a map alike. Immutable. */
public final class CellDecoder {
  /** The category of missing cells. */
  public static final String MISSING = "?";

  /** The category, in a column that has it, of all the values that have none of their own. */
  public static final String RARE = "(rare)";

  private static final List<String> FALSE = List.of("0", "false", "no");
  private static final List<String> TRUE = List.of("1", "true", "yes");

  /** The place in a row of this column's first feature. */
  public final int firstFeature;

  private final Schema.Column column;
  private final List<String> marks;
  private final double[] numericMarks;
  private final @Nullable Labels categories;
  private final int rare;

  /** Made when it is first needed, since a vocabulary takes time to index. */
  private volatile @Nullable Expansion expansion;

  private CellDecoder(
      Schema.Column column, int firstFeature, List<String> marks, double[] numericMarks) {
    this.firstFeature = firstFeature;
    this.column = column;
    this.marks = marks;
    this.numericMarks = numericMarks;
    this.categories = column.categories().isEmpty() ? null : new Labels(column.categories());
    this.rare = column.categories().indexOf(RARE);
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
  public static boolean mayBeName(String mark) {
    boolean letters = !mark.isEmpty();
    for (int i = 0; letters && i < mark.length(); i++) {
      letters = Character.isLetter(mark.charAt(i));
    }
    return letters;
  }

  public boolean isCategory() {
    return categories != null;
  }

  public boolean isNumber() {
    return column.isNumber();
  }

  /** Whether its cells are text, dates or lists, which {@link #expand} takes. */
  public boolean expands() {
    return column.content() != null;
  }

  /** Whether a cell is plainly a value of this column. */
  public boolean fits(String cell) {
    return !isMissing(cell)
        && (expands()
            ? expansion().fits(cell)
            : isNumber() ? Notation.readings(cell) != 0 : category(cell, true) >= 0);
  }

  /** Adds the features of a cell of text, a date or a list. */
  public void expand(String cell, CellRow row) {
    if (isMissing(cell)) {
      expansion().addMissing(firstFeature, row);
    } else {
      expansion().add(cell, firstFeature, row);
    }
  }

  /** Adds the feature of a {@link #number}, or of a {@link #category}. */
  public void add(double value, CellRow row) {
    if (categories == null) {
      row.add(firstFeature, value);
    } else if (value >= 0 || rare >= 0) {
      row.add(firstFeature + (value >= 0 ? (int) value : rare), 1);
    }
  }

  /** Whether values that it does not know share a feature. */
  public boolean pools() {
    return rare >= 0;
  }

  private Expansion expansion() {
    Expansion made = expansion;
    if (made == null) {
      made = Expansion.of(Objects.requireNonNull(column.content()));
      expansion = made;
    }
    return made;
  }

  /** Whether a number, such as -999, may mark a missing cell. */
  public boolean hasNumericMarks() {
    return numericMarks.length > 0;
  }

  public boolean isMissing(String cell) {
    return cell.isEmpty()
        || marks.contains(cell)
        || column.missing().contains(cell)
        || (!isCategory()
            && !(column.content() instanceof Schema.Words)
            && Notation.isMissingNumber(cell));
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
  public double number(String cell, Notation notation) {
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return isMissing(cell) ? Double.NaN : cell.equalsIgnoreCase("true") ? 1 : 0;
    }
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
