package org.polytron.io.internal.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Text;

/** A table's first rows, split at the delimiter that suits them best. */
final class CsvSample {
  /** In order of preference. Commas occur in other tables' cells, and spaces in all. */
  private static final String DELIMITERS = "\t;|, ";

  private static final int MAX_ROWS = 200;
  private static final int USUAL_CELLS = 4_000;
  private static final int MAX_CELLS = 500_000;
  private static final int SCORED_CELLS = 64;

  /** A row that is not empty, with the byte and the number of lines that it starts after. */
  record Row(List<String> cells, int offset, int line) {
    /** The cells up to the last that is not empty. */
    int reach() {
      int reach = cells.size();
      while (reach > 0 && cells.get(reach - 1).isEmpty()) {
        reach--;
      }
      return reach;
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

  final byte delimiter;
  final List<Row> rows = new ArrayList<>();

  /** The place after the last row. */
  final Row end;

  /** The usual number of cells in a row. */
  private int usual;

  private int agreeing;

  /** What cut the sample short, if anything did. */
  private @Nullable MalformedFileException fault;

  private CsvSample(Input input, byte[] head, int start, int firstLine, byte delimiter) {
    this.delimiter = delimiter;
    CsvCells cells = new CsvCells(delimiter);
    int length = input.headIsAll() ? head.length : cells.lastRecordEnd(head, head.length - 1);
    int line = firstLine;
    int total = 0;
    int at = start;
    try {
      for (; at < length && wantsMore(total); at = cells.next) {
        if (cells.beginRecord(head, at, length)) {
          rows.add(new Row(cells.rest(head, length), at, line));
          total += rows.get(rows.size() - 1).cells().size();
        }
        line += cells.lines;
      }
    } catch (InvalidDataException e) {
      fault = input.fault(line + 1, String.valueOf(e.getMessage()));
    }
    end = new Row(List.of(), at, line);
    if (rows.isEmpty() && fault == null && !input.headIsAll()) {
      fault =
          input.fault(
              line + 1, "the line is past the limit for a table's first, or leaves a quote open");
    }
    Map<Integer, Integer> widths = new HashMap<>();
    for (Row row : rows) {
      int width = row.cells().size();
      int count = widths.getOrDefault(width, 0) + 1;
      widths.put(width, count);
      // Several short lines of title do not outvote a few full rows.
      if ((long) count * width >= (long) agreeing * usual) {
        usual = width;
        agreeing = count;
      }
    }
  }

  private boolean wantsMore(int cells) {
    int enough = cells > MAX_CELLS ? 2 : cells > USUAL_CELLS ? ColumnSample.ENOUGH + 4 : MAX_ROWS;
    return rows.size() < enough;
  }

  /** Samples an input's head. */
  static CsvSample of(Input input, byte[] head, @Nullable Schema schema) {
    boolean declared = Text.startsWith(head, 0, "sep=") && DELIMITERS.indexOf(head[4]) >= 0;
    CsvSample best;
    if (declared) {
      best = new CsvSample(input, head, Text.nextLine(head, 0, head.length), 1, head[4]);
    } else {
      String text = new String(head, ISO_8859_1);
      best = new CsvSample(input, head, 0, 0, (byte) ',');
      for (byte delimiter : DELIMITERS.getBytes(ISO_8859_1)) {
        if (delimiter != ',' && text.indexOf(delimiter) >= 0) {
          CsvSample other = new CsvSample(input, head, 0, 0, delimiter);
          best = other.beats(best) ? other : best;
        }
      }
    }
    if (best.rows.size() < 2 && best.fault != null) {
      throw best.fault;
    }
    if (best.rows.isEmpty()) {
      throw input.fault(0, FormatReader.NO_ROWS);
    }
    List<String> first = best.rows.get(0).cells();
    if (schema instanceof Schema.Table table
        && table.columns().size() == 1
        && first.equals(List.of(table.columns().get(0).name()))
        && !declared
        && best.rows.stream().skip(1).noneMatch(row -> row.cells().containsAll(first))) {
      // The model's only column, alone: a comma below it is a decimal mark.
      return new CsvSample(input, head, 0, 0, (byte) '\t');
    }
    return best;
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
    Row last = rows.get(rows.size() - 1);
    double numeric = (double) last.numbers(SCORED_CELLS) / Math.min(SCORED_CELLS, usual);
    double detail = numeric > 0 ? Math.min(1, numeric) / 1e3 : Math.min(usual, SCORED_CELLS) / 1e9;
    double score = (double) agreeing / rows.size() + detail;
    return delimiter == ' ' ? score / 2 : score;
  }

  /** The usual number of cells, less any at the end that no row fills. */
  int width() {
    int width = 1;
    for (Row row : rows) {
      width = row.cells().size() <= usual ? Math.max(width, row.reach()) : width;
    }
    return width;
  }
}
