package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.polytron.data.Schema;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;

/** Tells whether a table's first full row is a header, from how it differs from the rows below. */
final class HeaderGuess {
  /** A row that counts up for this many cells is no coincidence. */
  private static final int LONG_RUN = 8;

  private static final int SHORT_RUN = 3;

  private final List<String> cells;
  private final List<ColumnSample> below;
  private final ReadOptions options;

  /** The row's numbers and their columns. */
  private final List<String> numbers = new ArrayList<>();

  private final List<ColumnSample> numberColumns = new ArrayList<>();
  private int textOverNumbers;
  private int numbersOverNumbers;
  private int newOverText;
  private int usualOverText;
  private boolean labelName;

  HeaderGuess(List<String> cells, List<ColumnSample> below, ReadOptions options) {
    this.cells = cells;
    this.below = below;
    this.options = options;
    Set<String> categories = new HashSet<>();
    if (options.schema() instanceof Schema.Table table) {
      for (Schema.Column column : table.columns()) {
        categories.addAll(column.categories());
      }
    }
    for (int j = 0; j < cells.size(); j++) {
      if (!Notation.isMissingNumber(cells.get(j))) {
        weigh(cells.get(j), below.get(j), categories);
      }
    }
  }

  private void weigh(String cell, ColumnSample column, Set<String> categories) {
    boolean number = Notation.readings(cell) != 0;
    if (number) {
      numbers.add(cell);
      numberColumns.add(column);
    }
    if (number && !column.isText()) {
      numbersOverNumbers++;
    } else if (column.isNumeric() && !categories.contains(cell)) {
      textOverNumbers++;
      labelName |= namesLabel(cell);
    } else if (categories.contains(cell) || recursAsValue(cell, column)) {
      usualOverText++;
    } else {
      newOverText++;
      labelName |= namesLabel(cell);
    }
  }

  /** Once among many rows may be the header again, as in files that were joined. */
  private static boolean recursAsValue(String cell, ColumnSample column) {
    int first = column.filled.indexOf(cell);
    return first >= 0
        && (column.filled.size() < ColumnSample.ENOUGH || column.filled.lastIndexOf(cell) > first);
  }

  private boolean namesLabel(String cell) {
    return LabelChoice.isLabelName(cell)
        || (cell.equals(options.label()) && Notation.readings(cell) == 0);
  }

  /** Refuses a row that could as well be either. */
  boolean isHeader(Input input, int line) {
    if (labelName || namesModelColumns()) {
      return true;
    }
    if (numbersOverNumbers == 0) {
      // One word over numbers, beside values that recur, is a slip in the first row.
      return textOverNumbers > 1 || textOverNumbers + newOverText > usualOverText;
    }
    if (usualOverText > 0) {
      return textOverNumbers > Math.max(1, numbersOverNumbers);
    }
    return textOverNumbers >= Math.max(2, numbersOverNumbers) || namesByNumber(input, line);
  }

  private boolean namesModelColumns() {
    if (!(options.schema() instanceof Schema.Table table) || TableHead.hasNoNames(table)) {
      return false;
    }
    Set<String> found = new HashSet<>();
    for (String name : TableHead.names(cells)) {
      found.add(name.toLowerCase(Locale.ROOT));
    }
    for (Schema.Column column : table.columns()) {
      if (!found.contains(column.name().toLowerCase(Locale.ROOT))) {
        return false;
      }
    }
    return true;
  }

  /** Columns may be named 0, 1, 2, as a data frame's are, or by year or wavelength. */
  private boolean namesByNumber(Input input, int line) {
    boolean rises = numbers.size() > 1;
    boolean apart = true;
    boolean wholeOverFractions = false;
    boolean numberOverText = false;
    double previous = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < numbers.size() && rises; i++) {
      double value = Notation.value(numbers.get(i), '.');
      ColumnSample column = numberColumns.get(i);
      rises = value > previous;
      previous = value;
      apart &= column.filled.size() >= ColumnSample.ENOUGH / 2 && column.excludes(value);
      wholeOverFractions |=
          column.numbers >= SHORT_RUN && 4 * column.wholeNumbers() < column.numbers;
      numberOverText |= column.isText() && column.numbers == 0;
    }
    if (!rises) {
      return false;
    }
    boolean counts = ColumnSample.counts(numbers) && List.of("0", "1").contains(numbers.get(0));
    if (!counts) {
      return apart && numbers.size() >= SHORT_RUN;
    }
    if (apart
        || (wholeOverFractions && numbers.size() + newOverText >= SHORT_RUN)
        || numberOverText
        || numbers.size() >= LONG_RUN
        || textOverNumbers > 0
        || (cells.get(0).isEmpty() && below.get(0).isAllDifferent())) {
      return true;
    }
    if (options.schema() == null
        && below.get(below.size() - 1).filled.size() >= ColumnSample.ENOUGH) {
      if (newOverText > 0 || numbers.size() >= SHORT_RUN) {
        throw input.fault(
            line,
            "this row counts up as a header might, but may as well be data; give the table a"
                + " header whose names are not numbers");
      }
    }
    return false;
  }
}
