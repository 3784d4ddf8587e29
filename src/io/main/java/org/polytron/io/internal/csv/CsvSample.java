package org.polytron.io.internal.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Pass;

/** A table's first rows, split at the delimiter that suits them best. */
final class CsvSample {
  /** In order of preference. Commas occur in other tables' cells, and spaces in all. */
  private static final String DELIMITERS = "\t;|, ";

  private static final int MAX_ROWS = Pass.FIRST_ROWS;
  private static final int USUAL_CELLS = 4_000;
  private static final int MAX_CELLS = 500_000;
  private static final int SCORED_CELLS = 64;

  /**
   * A row that is not empty, with its first line's number and the bytes and the lines up to its
   * end.
   */
  record Row(List<String> cells, int line, int end, int lines) {
    /** The cells up to the last that is not empty. */
    int reach() {
      int reach = cells.size();
      while (reach > 0 && cells.get(reach - 1).isEmpty()) {
        reach--;
      }
      return reach;
    }

    boolean fits(int width) {
      return cells.size() >= width && reach() <= width;
    }

    int filled() {
      int filled = 0;
      for (String cell : cells) {
        filled += cell.isEmpty() ? 0 : 1;
      }
      return filled;
    }

    int numbers(int limit) {
      int numbers = 0;
      for (String cell : cells.subList(0, Math.min(limit, cells.size()))) {
        numbers += Notation.readings(cell) != 0 ? 1 : 0;
      }
      return numbers;
    }
  }

  final String source;
  final byte delimiter;
  final List<Row> rows = new ArrayList<>();

  /** What comes before the first row: nothing, or a line that names the delimiter. */
  final Row start;

  /** The usual number of cells in a row. */
  int usual;

  /** The same, less any at the end that no row fills. */
  int width = 1;

  /** Whether these are all of the file's rows. */
  final boolean whole;

  private int agreeing;

  /** The first line that could not be split. */
  private @Nullable MalformedFileException fault;

  CsvSample(Input input, byte[] head, char delimiter, @Nullable Boolean quotes) {
    this.source = input.source.name();
    this.delimiter = (byte) delimiter;
    CsvCells cells = new CsvCells(this.delimiter, quotes, 0);
    int length = input.headIsAll() ? head.length - 1 : Text.lastLineEnd(head, 0, head.length - 1);
    int line = declares(head) ? 1 : 0;
    start = new Row(List.of(), 0, line == 0 ? 0 : Text.nextLine(head, 0, head.length), line);
    int total = 0;
    int at = start.end();
    for (; at < length && wantsMore(total); at = cells.next) {
      try {
        if (cells.beginRecord(head, at, head.length)) {
          List<String> row = cells.rest(head, head.length);
          total += row.size();
          rows.add(new Row(row, line + 1, cells.next, line + cells.lines));
        }
      } catch (InvalidDataException e) {
        fault = fault != null ? fault : input.fault(line + 1, String.valueOf(e.getMessage()));
        cells.abandonRecord(head, head.length);
      }
      line += cells.lines;
    }
    whole = input.headIsAll() && at >= length;
    if (rows.isEmpty() && fault == null && length == 0 && !input.headIsAll()) {
      fault = input.fault(1, "the line is past the limit for a table's first");
    }
    Map<Integer, Integer> widths = new HashMap<>();
    for (Row row : rows) {
      int size = row.cells().size();
      int count = widths.getOrDefault(size, 0) + 1;
      widths.put(size, count);
      // Several short lines of title do not outvote a few full rows.
      if ((long) count * size >= (long) agreeing * usual) {
        usual = size;
        agreeing = count;
      }
    }
    for (Row row : rows) {
      width = row.cells().size() <= usual ? Math.max(width, row.reach()) : width;
    }
  }

  private boolean wantsMore(int cells) {
    int enough = cells > MAX_CELLS ? 2 : cells > USUAL_CELLS ? ColumnSummary.ENOUGH + 4 : MAX_ROWS;
    return rows.size() < enough;
  }

  private static boolean declares(byte[] head) {
    return Text.startsWith(head, 0, "sep=")
        && Text.isDelimiter((char) head[4])
        && Text.isLineEnd(head[5]);
  }

  /** The delimiter that an option or the file's first line names, if any. */
  static @Nullable Character named(byte[] head, ReadOptions options) {
    return options.delimiter() == null && declares(head)
        ? Character.valueOf((char) head[4])
        : options.delimiter();
  }

  /** Samples an input's head. */
  static CsvSample of(Input input, byte[] head, ReadOptions options) {
    Character named = named(head, options);
    CsvSample best = new CsvSample(input, head, named == null ? ',' : named, options.quotes());
    String text = named == null ? new String(head, ISO_8859_1) : "";
    for (char delimiter : DELIMITERS.toCharArray()) {
      if (delimiter != ',' && text.indexOf(delimiter) >= 0) {
        CsvSample other = new CsvSample(input, head, delimiter, options.quotes());
        best = other.beats(best) ? other : best;
      }
    }
    if (best.rows.isEmpty() && best.fault != null) {
      throw best.fault;
    }
    return best;
  }

  /** The first row that is no title, which is short, long, mostly empty or a comment. */
  int firstFull() {
    int firstFitting = -1;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (row.fits(width) && !row.cells().get(0).startsWith("#")) {
        if (2 * row.filled() > width) {
          return i;
        }
        firstFitting = firstFitting < 0 ? i : firstFitting;
      }
    }
    return Math.max(0, firstFitting);
  }

  /** Whether the first full row may be a title too: it and the next one start with a word. */
  boolean hasWideTitle() {
    int full = firstFull();
    return width > 1
        && full + 1 < rows.size()
        && rows.get(full).numbers(1) == 0
        && rows.get(full + 1).numbers(1) == 0
        && rows.get(full + 1).fits(width);
  }

  private boolean beats(CsvSample other) {
    double lead = score() - other.score();
    return lead > 0
        || (lead == 0
            && usual > 1
            && DELIMITERS.indexOf(delimiter) < DELIMITERS.indexOf(other.delimiter));
  }

  /**
   * Rows should agree in width, and the right delimiter leaves numbers whole, or else splits most.
   */
  private double score() {
    if (usual < 2) {
      return 0;
    }
    Row last = rows.getLast();
    double numeric = (double) last.numbers(SCORED_CELLS) / Math.min(SCORED_CELLS, usual);
    double detail = numeric > 0 ? Math.min(1, numeric) / 1e3 : Math.min(usual, SCORED_CELLS) / 1e9;
    double score = (double) agreeing / rows.size() + detail;
    return delimiter == ' ' ? score / 2 : score;
  }
}
