package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Text;

/** What a table's first rows show: any title, any header, and where the data starts. */
final class TableHead {
  final byte delimiter;
  final int width;

  /** The header's cells; empty if there is no header. */
  final List<String> header;

  /** A different name for each column. */
  final List<String> names;

  final List<ColumnSample> columns;

  /** The bytes and the lines before the first row of data. */
  final int dataOffset;

  final int dataLine;

  /** The lines of title that are passed over. */
  final int titleLines;

  TableHead(Input input, ReadOptions options) {
    byte[] head = input.head();
    CsvSample sample = CsvSample.of(input, head, options.schema());
    List<CsvSample.Row> rows = sample.rows;
    delimiter = sample.delimiter;
    width = sample.width();
    int full = firstFull(rows);
    int first = full;
    List<ColumnSample> below = columns(rows.subList(first + 1, rows.size()));
    List<String> cells = asHeader(rows.get(first));
    if (new HeaderGuess(cells, below, options).isHeader(input, rows.get(first).line() + 1)) {
      header = cells;
      titleLines = first++;
    } else if (first > 0 && namesAllButRowNames(rows.get(first - 1), below.get(0))) {
      header = new ArrayList<>(rows.get(first - 1).cells());
      header.add(0, "");
      titleLines = first - 1;
    } else {
      header = List.of();
      first = firstUntitled(rows, first);
      titleLines = first;
    }
    CsvSample.Row start = first < rows.size() ? rows.get(first) : sample.end;
    dataOffset = start.offset();
    dataLine = start.line();
    checkEncoding(input, head);
    names = names(header.isEmpty() ? Collections.nCopies(width, "") : header);
    columns = first > full ? below : columns(rows.subList(first, rows.size()));
  }

  /** A title is short, long, or padded with empty cells. */
  private int firstFull(List<CsvSample.Row> rows) {
    int firstFitting = -1;
    for (int i = 0; i < rows.size(); i++) {
      CsvSample.Row row = rows.get(i);
      if (row.cells().size() >= width && row.reach() <= width) {
        if (2 * row.filled() > width) {
          return i;
        }
        firstFitting = firstFitting < 0 ? i : firstFitting;
      }
    }
    return Math.max(0, firstFitting);
  }

  private List<String> asHeader(CsvSample.Row row) {
    List<String> cells = new ArrayList<>(row.cells().subList(0, Math.min(width, row.reach())));
    while (cells.size() < width) {
      cells.add("");
    }
    // NumPy writes its header as a comment.
    if (cells.get(0).startsWith("# ")) {
      cells.set(0, cells.get(0).substring(2));
    }
    return cells;
  }

  private List<ColumnSample> columns(List<CsvSample.Row> rows) {
    List<ColumnSample> samples = new ArrayList<>();
    for (int j = 0; j < width; j++) {
      samples.add(new ColumnSample());
    }
    for (CsvSample.Row row : rows) {
      for (int j = 0; j < width && row.cells().size() >= width; j++) {
        samples.get(j).add(row.cells().get(j));
      }
    }
    return samples;
  }

  /** R writes no name over its first column, which holds the rows' names. */
  private boolean namesAllButRowNames(CsvSample.Row row, ColumnSample first) {
    return width > 2
        && row.cells().size() == width - 1
        && row.filled() == width - 1
        && row.numbers(width) == 0
        && (first.isCounter() || (first.isText() && first.isAllDifferent()));
  }

  /** With no header below it, a line is a title only if it is one piece of text. */
  private static int firstUntitled(List<CsvSample.Row> rows, int firstFull) {
    int first = 0;
    while (first < firstFull && isTitle(rows.get(first))) {
      first++;
    }
    return first;
  }

  private static boolean isTitle(CsvSample.Row row) {
    return row.cells().get(0).startsWith("#") || (row.reach() == 1 && row.numbers(1) == 0);
  }

  private void checkEncoding(Input input, byte[] head) {
    for (int at = 0, line = 1; at < dataOffset; line++) {
      int next = Text.nextLine(head, at, head.length);
      try {
        Text.decode(head, at, next);
      } catch (InvalidDataException e) {
        throw input.fault(line, Text.NOT_UTF_8);
      }
      at = next;
    }
  }

  /** A different name for each of a header's cells. */
  static List<String> names(List<String> cells) {
    List<String> unique = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (int j = 0; j < cells.size(); j++) {
      String given = cells.get(j).isEmpty() ? unnamed(j) : cells.get(j);
      String name = given;
      while (uses.containsKey(name)) {
        uses.put(given, uses.getOrDefault(given, 1) + 1);
        name = given + " (" + uses.get(given) + ")";
      }
      uses.put(name, 1);
      unique.add(name);
    }
    return unique;
  }

  /** The name of a column that has none. */
  private static String unnamed(int column) {
    return "column " + (column + 1);
  }

  /** Whether a model's training file had no header. */
  static boolean hasNoNames(Schema.Table table) {
    return table.header().equals(names(Collections.nCopies(table.header().size(), "")));
  }

  /** A column as messages name it. */
  String describe(int column) {
    String name = names.get(column);
    return name.equals(unnamed(column)) ? name : "column " + Text.quote(name);
  }

  /** Whether a column numbers or names the rows, as an id or a data frame's index does. */
  boolean isId(int column) {
    ColumnSample sample = columns.get(column);
    String name = header.isEmpty() ? "?" : header.get(column).toLowerCase(Locale.ROOT);
    if ((name.isEmpty() && column == 0) || name.startsWith("unnamed: ")) {
      return sample.isDiscrete() && (sample.isNumeric() || sample.isAllDifferent());
    }
    boolean named =
        name.equals("id")
            || name.equals("index")
            || name.endsWith("_id")
            || name.endsWith(" id")
            || (name.length() > 2 && names.get(column).endsWith("Id"))
            || (name.length() > 2 && names.get(column).endsWith("ID") && isMixedCase(column));
    if (named && sample.isDiscrete()) {
      // An id may repeat a little, as when one patient is measured twice.
      return 10 * sample.distinct() >= 9 * sample.filled.size();
    }
    return (column == 0 || column == width - 1) && sample.isCounter();
  }

  private boolean isMixedCase(int column) {
    return !names.get(column).equals(names.get(column).toUpperCase(Locale.ROOT));
  }
}
