package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.rows.Spellings;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Names;
import org.polytron.io.internal.table.Survey;

/** Where a table's data starts: below any title, and below its header if it has one. */
final class TableHead {
  final CsvSample sample;
  final int width;

  /** The header's cells; empty if there is no header. */
  final List<String> header;

  final Names names;
  final Heading heading;

  /** The last row above the data. */
  final CsvSample.Row above;

  /** The rows of title that are passed over. */
  final int titles;

  /** Whether a comment stands above the table, so that more may follow within it. */
  final boolean comments;

  /** The place in the sample of the first of {@link #rows}. */
  int firstRow;

  /** The first rows of data, less any that are ragged or repeat the header. */
  final List<List<String>> rows = new ArrayList<>();

  private @Nullable Survey glance;

  private TableHead(CsvSample sample, int width, List<String> header, int first) {
    this.sample = sample;
    this.width = width;
    this.header = header;
    this.names = new Names(header.isEmpty() ? Collections.nCopies(width, "") : header);
    this.above = first == 0 ? sample.start : sample.rows.get(first - 1);
    List<Field> fields = new ArrayList<>();
    for (int j = 0; j < width; j++) {
      fields.add(new Field(header.isEmpty() ? "" : header.get(j), Field.Type.EVIDENT));
    }
    this.heading =
        new Heading(
            sample.source,
            header.isEmpty() ? 0 : above.line(),
            !header.isEmpty(),
            true,
            names,
            fields,
            (char) sample.delimiter);
    this.titles = header.isEmpty() ? first : first - 1;
    this.comments = titles > 0 && sample.rows.get(0).cells().get(0).startsWith("#");
    for (int i = first; i < sample.rows.size(); i++) {
      CsvSample.Row row = sample.rows.get(i);
      if (row.fits(width)
          && !isHeaderAgain(row.cells())
          && !(comments && row.cells().get(0).startsWith("# "))) {
        firstRow = rows.isEmpty() ? i : firstRow;
        rows.add(row.cells());
      }
    }
  }

  /** The table of this width below one of the sample's rows. */
  static TableHead below(CsvSample sample, int row, int width) {
    List<String> cells = new ArrayList<>(sample.rows.get(row).cells());
    if (cells.size() < width) {
      // R writes no name over its first column, which holds the rows' names.
      cells.add(0, "");
    }
    cells.addAll(Collections.nCopies(Math.max(0, width - cells.size()), ""));
    // NumPy writes its header as a comment.
    cells.set(0, cells.get(0).startsWith("# ") ? cells.get(0).substring(2) : cells.get(0));
    return new TableHead(sample, width, List.copyOf(cells.subList(0, width)), row + 1);
  }

  /** With no header below it, a line is a title only if it is a comment or one piece of text. */
  static TableHead headerless(CsvSample sample, int width) {
    int first = 0;
    for (int full = sample.firstFull(); first < full; first++) {
      CsvSample.Row row = sample.rows.get(first);
      String start = row.cells().get(0);
      boolean text = start.startsWith("#") || (row.reach() == 1 && row.numbers(1) == 0);
      if (!start.startsWith("# ") && (row.fits(sample.width) || !text)) {
        break;
      }
    }
    return new TableHead(sample, width, List.of(), first);
  }

  /** Whether a row is the header again, as in files that were joined. A few numbers are data. */
  boolean isHeaderAgain(List<String> cells) {
    boolean same = !header.isEmpty() && cells.size() >= above.reach();
    boolean words = false;
    for (int j = 0; same && j < cells.size(); j++) {
      same = cells.get(j).equalsIgnoreCase(j < above.cells().size() ? above.cells().get(j) : "");
      words |= same && !cells.get(j).isEmpty() && Notation.readings(cells.get(j)) == 0;
    }
    return same && (words || width >= HeaderGuess.LONG_RUN);
  }

  /** A column's first cells. */
  ColumnSummary summary(int column, List<String> marks) {
    Spellings cells = new Spellings();
    for (List<String> row : rows) {
      cells.add(row.get(column), 1);
    }
    ColumnSummary summary = new ColumnSummary(marks, true);
    for (String cell : cells.texts()) {
      summary.add(cell, false, cells.count(cell));
    }
    return summary;
  }

  /** The same for each column. */
  Survey glance(List<String> marks) {
    if (glance == null || !glance.marks.equals(marks)) {
      glance = new Survey(heading, marks, column -> summary(column, marks));
    }
    return glance;
  }

  /** Refuses a title or a header that is not in the file's encoding. */
  void checkEncoding(Input input, byte[] head) {
    for (int at = 0, line = 1; at < above.end(); line++) {
      int next = Text.nextLine(head, at, head.length);
      try {
        Text.decode(head, at, next);
      } catch (InvalidDataException e) {
        throw input.fault(line, String.valueOf(e.getMessage()));
      }
      at = next;
    }
  }
}
