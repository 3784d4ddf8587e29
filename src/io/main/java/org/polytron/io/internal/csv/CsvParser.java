package org.polytron.io.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.source.FileDecimals;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.TextTable;

/** Parses a table's records into chunks. */
final class CsvParser extends TextTable.Parser {
  /** What a number with a mark may show of it: that it is likely, as 1.234 does, or sure. */
  private static final int LIKELY = 1;

  private static final int SURE = 2;

  private final CsvTable table;
  private final TableHead head;
  private final CsvCells cells;
  private final Decimals decimals;
  private final boolean keepsEmptyRows;
  private final int headerStart;

  /**
   * As {@link #places}, for the columns whose plain numbers are taken as numbers; a last -1 ends
   * them.
   */
  private final int[] plainPlaces;

  /**
   * The signs that this part has not given yet. The first number to give one is handed over as
   * text, for a survey to see.
   */
  private int unseenSigns = LIKELY | SURE;

  private int column;

  CsvParser(CsvTable table, Pass pass) {
    super(pass);
    this.table = table;
    this.head = table.tableHead;
    this.cells = table.cells();
    this.decimals = new FileDecimals(pass.notation().mark);
    this.keepsEmptyRows = pass.rows() == Pass.Rows.ALL;
    List<String> top = head.header.isEmpty() ? List.of() : head.above.cells();
    this.headerStart =
        top.isEmpty() ? -1 : start((top.get(0) + (char) cells.delimiter + "\n").getBytes(UTF_8), 0);
    this.plainPlaces = new int[head.width + 1];
    for (int j = 0; j <= head.width; j++) {
      plainPlaces[j] =
          j < head.width && places[j] >= 0 && pass.looks()[places[j]] != Look.SPELLINGS
              ? places[j]
              : -1;
    }
  }

  /** The first letters of a record's first cell, in any letter case, as a number. */
  private int start(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] == '"' || bytes[at] == ' ') {
      at++;
    }
    int sum = 0;
    for (int stop = at + 4; at < stop && bytes[at] > '"' && bytes[at] != cells.delimiter; at++) {
      sum = 128 * sum + (bytes[at] | 0x20);
    }
    return sum;
  }

  @Override
  public int parseRecord(Input.Chunk text, int from) {
    byte[] bytes = text.bytes;
    if (bytes[from] == '#' && bytes[from + 1] == ' ' && head.comments) {
      line++;
      return Text.nextLine(bytes, from, text.length);
    }
    if (!cells.beginRecord(bytes, from, text.length)) {
      addEmptyRow(head.width > 1 && cells.isBlankLine(bytes, text.length));
    } else if (headerStart != start(bytes, cells.next) || !skipsHeader(text, from)) {
      int row = chunk.addRow(line);
      try {
        parseRow(row, bytes, text.length);
      } catch (InvalidDataException e) {
        giveUp(row, String.valueOf(e.getMessage()));
        cells.abandonRecord(bytes, text.length);
      }
    }
    line += cells.lines;
    return cells.next;
  }

  private boolean skipsHeader(Input.Chunk text, int from) {
    try {
      if (table.skipsHeaders && head.isHeaderAgain(cells.rest(text.bytes, text.length))) {
        table.headers.incrementAndGet();
        return true;
      }
    } catch (InvalidDataException _) {
      // As a row it has the same fault.
    }
    cells.beginRecord(text.bytes, from, text.length);
    return false;
  }

  /**
   * Empty cells are a record to predict. With no label, they are nothing to learn or be scored on.
   */
  private void addEmptyRow(boolean blank) {
    if (!blank) {
      table.empties.incrementAndGet();
      if (keepsEmptyRows) {
        chunk.addEmptyRow(line);
      }
    }
  }

  private void giveUp(int row, String reason) {
    chunk.fail(row, reason);
    for (; column < head.width; column++) {
      if (places[column] >= 0) {
        chunk.putEntry(row, places[column], -1);
      }
    }
  }

  private void parseRow(int row, byte[] bytes, int end) {
    column = 0;
    while (!cells.endsRecord && parsePlainNumbers(row, bytes) < head.width) {
      cells.scan(bytes, end);
      if (places[column] >= 0) {
        take(row, places[column], bytes);
      }
      column++;
    }
    cells.endRecord(bytes, end, column);
  }

  /** The hot loop: takes bare numbers that a delimiter follows, and returns the next column. */
  private int parsePlainNumbers(int row, byte[] bytes) {
    int delimiter = cells.delimiter;
    int at = cells.next;
    int j = column;
    Decimals decimals = this.decimals;
    long[] out = chunk.cells;
    if (delimiter == decimals.mark) {
      return j;
    }
    for (int place; (place = plainPlaces[j]) >= 0; j++) {
      if (bytes[at] == '0' && bytes[at + 1] == delimiter && delimiter != ' ') {
        // Most cells of most wide tables.
        out[row + place] = 0;
        at += 2;
        continue;
      }
      double value = decimals.parse(bytes, at);
      int end = decimals.end;
      if (!(Math.abs(value) <= Limits.MAX_VALUE)
          || bytes[end] != delimiter
          || (delimiter == ' ' && bytes[end + 1] <= ' ')
          || (unseenSigns != 0 && newSign(place, bytes, at) != 0)) {
        break;
      }
      out[row + place] = Double.doubleToRawLongBits(value);
      at = end + 1;
    }
    cells.next = at;
    column = j;
    return j;
  }

  /** What the last number, which began at a place, is the first to show; or 0. */
  private int newSign(int place, byte[] bytes, int from) {
    return decimals.scale == 0 || chunk.looks[place] == Look.CELLS
        ? 0
        : unseenSigns & (decimals.mayBeGrouped(bytes, from) ? LIKELY : SURE);
  }

  /** Puts the cell that has been scanned. */
  private void take(int row, int place, byte[] bytes) {
    if (plainPlaces[column] >= 0) {
      double value = decimals.parse(bytes, cells.from);
      if (decimals.end == cells.to && Math.abs(value) <= Limits.MAX_VALUE) {
        int sign = newSign(place, bytes, cells.from);
        if (sign == 0) {
          chunk.cells[row + place] = Double.doubleToRawLongBits(value);
          return;
        }
        unseenSigns = sign == SURE ? 0 : unseenSigns & SURE;
      }
    }
    int entry =
        cells.isEmpty() ? -1 : chunk.entries.add(place, bytes, cells.from, cells.to, cells.quoted);
    if (entry < 0 && !cells.isEmpty()) {
      entry = define(row, ~entry, bytes);
    }
    chunk.putEntry(row, place, entry);
  }

  private int define(int row, int entry, byte[] bytes) {
    try {
      chunk.entries.define(entry, cells.text(bytes));
      return entry;
    } catch (InvalidDataException e) {
      chunk.entries.forget(entry);
      chunk.fail(row, head.names.describe(column) + ": " + e.getMessage());
      return -1;
    }
  }
}
