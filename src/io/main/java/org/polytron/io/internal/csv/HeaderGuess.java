package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.cells.Notation;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.infer.LabelChoice;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Survey;

/** Tells whether a training table has a header, from how its first row differs from the others. */
final class HeaderGuess {
  private enum Verdict {
    HEADER,
    DATA,
    DOUBT
  }

  /** A row that counts up for this many cells is no coincidence. */
  static final int LONG_RUN = 8;

  private static final int SHORT_RUN = 3;

  /** One place for the header, and the summaries of the rows below it. */
  record Reading(TableHead head, Survey columns) {}

  private final Input input;
  private final ReadOptions options;
  private final List<String> marks;

  HeaderGuess(Input input, ReadOptions options, List<String> marks) {
    this.input = input;
    this.options = options;
    this.marks = marks;
  }

  /** The first rows, below a header unless they plainly have none. */
  Reading propose(CsvSample sample) {
    if (sample.rows.isEmpty()) {
      throw input.fault(0, FormatReader.NO_ROWS);
    }
    int width = sample.width;

    int full = sample.firstFull();
    if (!Boolean.FALSE.equals(options.header())) {
      Reading below = glance(TableHead.below(sample, full, width));
      if (sample.hasWideTitle()
          && hasSecondHeader(below)
          && !namesLabel(below.head.header)
          && namesLabel(sample.rows.get(full + 1).cells())) {
        return glance(TableHead.below(sample, full + 1, width));
      }
      Verdict verdict = judge(below, 0);
      if (verdict != Verdict.HEADER && full > 0 && mayBeHeader(sample.rows.get(full - 1), below)) {
        Reading higher = glance(TableHead.below(sample, full - 1, width));
        if (judge(higher, 0) == Verdict.HEADER) {
          return higher;
        }
      }
      if (verdict != Verdict.DATA || options.header() != null) {
        return below;
      }
    }
    return headerless(sample);
  }

  private Reading glance(TableHead head) {
    return new Reading(head, head.glance(marks));
  }

  private Reading headerless(CsvSample sample) {
    return glance(TableHead.headerless(sample, sample.usual));
  }

  /** A comment may be the header, and so may a row that names all columns but the rows' names. */
  private static boolean mayBeHeader(CsvSample.Row row, Reading below) {
    int width = below.head.width;
    if (row.fits(width)) {
      return row.cells().get(0).startsWith("#");
    }
    ColumnSummary first = below.columns.first(0);
    return width > 2
        && row.cells().size() == width - 1
        && row.filled() == width - 1
        && row.numbers(width) == 0
        && (first.numbersRows() || (first.isText() && first.hardlyRepeats()));
  }

  /**
   * The same reading if it bears its header out, or else a new one with none.
   *
   * @param copies the rows that repeat the header, which the survey has left out
   */
  Reading confirm(Reading reading, long copies) {
    TableHead head = reading.head;
    boolean settled = options.header() != null || head.header.isEmpty();
    if (!settled && hasSecondHeader(reading)) {
      throw input.fault(
          head.sample.rows.get(head.firstRow).line(),
          "this row looks like a header or like units, as the one above it does; remove one of them,"
              + " or give --header if it is data");
    }
    Verdict verdict = settled ? Verdict.HEADER : judge(reading, copies);
    if (verdict == Verdict.DOUBT) {
      throw input.fault(
          head.above.line(),
          "this row may be a header or data; say which with --header or --no-header");
    }
    return verdict == Verdict.HEADER ? reading : headerless(head.sample);
  }

  /**
   * Words over numbers speak for a header, and so do words over categories that they are none of.
   */
  private Verdict judge(Reading reading, long copies) {
    int overNumbers = 0;
    int overCategories = 0;
    int recurring = 0;
    List<Integer> numbers = new ArrayList<>();
    for (int j = 0; j < reading.head.width; j++) {
      String cell = reading.head.header.get(j);
      if (Notation.isMissingNumber(cell) || marks.contains(cell)) {
        continue;
      }
      if (Notation.readings(cell) != 0) {
        numbers.add(j);
        continue;
      }
      ColumnSummary below = reading.columns.best(j);
      if (!isCommon(below.values.count(cell), below) && namesLabel(List.of(cell))) {
        return Verdict.HEADER;
      }
      if (below.isNumeric()
          ? cell.equals(below.ownMark())
          : below.values.count(cell) > 0 || (copies > 1 && isCommon(copies, below))) {
        recurring++;
      } else if (below.isNumeric()) {
        overNumbers++;
      } else if (2 * below.distinct() <= below.filled()) {
        overCategories++;
      }
    }
    int names = overNumbers + overCategories;
    if (recurring == 0 && numbers.isEmpty()) {
      return Verdict.HEADER;
    }
    if (recurring == 0 && (counts(reading.head, numbers) || liesApart(reading, numbers))) {
      return byNumber(reading, numbers, names);
    }
    int data = recurring;
    for (int j : numbers) {
      data += reading.columns.best(j).isText() ? 0 : 1;
    }
    if (overNumbers > data || (overNumbers > 1 && overNumbers == data)) {
      return Verdict.HEADER;
    }
    return names > data ? Verdict.DOUBT : Verdict.DATA;
  }

  private boolean namesLabel(List<String> cells) {
    for (String cell : cells) {
      if (LabelChoice.isLabelName(cell) || cell.equals(options.label())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the first row of data is only words, each alone of its kind in its column. */
  private static boolean hasSecondHeader(Reading reading) {
    boolean names = reading.head.rows.size() >= ColumnSummary.ENOUGH && reading.head.width > 1;
    for (int j = 0; names && j < reading.head.width; j++) {
      String cell = reading.head.rows.get(0).get(j);
      ColumnSummary column = reading.columns.best(j);
      names =
          Notation.readings(cell) == 0
              && column.values.count(cell) == 1
              && (column.isNumeric() || !column.isMostlyUnique());
    }
    return names;
  }

  /** Whether some cells are about as many as a category has, and so no header that came again. */
  private static boolean isCommon(long cells, ColumnSummary column) {
    return cells > 0 && column.isText() && 4 * cells * column.distinct() >= column.filled();
  }

  /** Columns may be named 0, 1, 2, as a data frame's are, or by year or wavelength. */
  private static Verdict byNumber(Reading reading, List<Integer> numbers, int names) {
    boolean counts = counts(reading.head, numbers);
    boolean unlike = numbers.size() >= LONG_RUN || reading.head.header.get(0).isEmpty();
    for (int j : numbers) {
      ColumnSummary below = reading.columns.first(j);
      unlike |=
          (below.numbers == 0 && below.words > 0)
              || (below.numbers > 0 && below.fractions == below.numbers);
    }
    if (names + numbers.size() < SHORT_RUN) {
      return Verdict.DATA;
    }
    if (names > 0 || (counts && unlike)) {
      return Verdict.HEADER;
    }
    return reading.head.rows.size() < ColumnSummary.ENOUGH ? Verdict.DATA : Verdict.DOUBT;
  }

  private static boolean counts(TableHead head, List<Integer> numbers) {
    int first = head.header.get(numbers.get(0)).equals("0") ? 0 : 1;
    for (int i = 0; i < numbers.size(); i++) {
      if (!head.header.get(numbers.get(i)).equals(Integer.toString(first + i))) {
        return false;
      }
    }
    return numbers.size() > 1;
  }

  /** Whether the numbers rise, each further from the cells below than those are from each other. */
  private static boolean liesApart(Reading reading, List<Integer> numbers) {
    double previous = Double.NEGATIVE_INFINITY;
    for (int j : numbers) {
      double value = Notation.value(reading.head.header.get(j));
      ColumnSummary below = reading.columns.first(j);
      double range = below.max - below.min;
      if (value <= previous
          || below.numbers < ColumnSummary.ENOUGH / 2
          || (value >= below.min - range && value <= below.max + range)) {
        return false;
      }
      previous = value;
    }
    return numbers.size() > 1;
  }
}
