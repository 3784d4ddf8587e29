package org.polytron.io.internal.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Limits;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.source.Places;

/**
 * Some rows of typed cells, few enough to stay in the cache. A cell is the bits of a number, {@link
 * #MISSING}, or the number of one of the {@link Entries} that all chunks of a part share. Cells of
 * columns that the pass does not look at are undefined.
 */
public final class Chunk {
  /** The bits of NaN. Entries follow it, as NaNs that no number is. */
  public static final long MISSING = 0x7ff8L << 48;

  private static final int CELLS = 1 << 14;
  private static final int LEAST_ROWS = 8;

  public final Look[] looks;
  public final int width;

  /** Row by row. */
  public long[] cells;

  public Entries entries = new Entries();
  public int rows;

  /** Each row's line in its part, or its row if the table has no lines. */
  public int[] lines;

  private final Map<Integer, String> faults = new HashMap<>();
  private final Names names;
  private final @Nullable ChunkSink sink;

  /** A chunk for a source to fill, which goes to one of the pass's sinks whenever it is full. */
  public Chunk(Pass pass) {
    this.looks = pass.looks();
    this.width = looks.length;
    this.names = pass.names();
    this.sink = pass.sinks().get();
    this.lines = new int[0];
    this.cells = new long[0];
  }

  /** A copy that outlives the pass. */
  public Chunk(Chunk other) {
    this.looks = other.looks;
    this.width = other.width;
    this.names = other.names;
    this.sink = null;
    this.rows = other.rows;
    this.entries = other.entries;
    this.lines = Arrays.copyOf(other.lines, rows);
    this.cells = Arrays.copyOf(other.cells, rows * width);
  }

  public static boolean isNumber(long cell) {
    return cell >>> 48 != MISSING >>> 48;
  }

  /** The entry that a cell is, which is no number; -1 if it is missing. */
  public static int entry(long cell) {
    return (int) cell - 1;
  }

  /** One of {@link Cells}. */
  public Object value(long cell) {
    if (isNumber(cell)) {
      return Double.longBitsToDouble(cell);
    }
    return cell == MISSING ? "" : entries.value(entry(cell));
  }

  /** Begins up to so many rows from a line on, and returns their number. They are the last ones. */
  public int addRows(int line, int wanted) {
    if (rows == lines.length) {
      makeRoom();
    }
    int count = Math.min(wanted, lines.length - rows);
    for (int i = 0; i < count; i++) {
      lines[rows++] = line + i;
    }
    return count;
  }

  /** Begins a row, and returns the place of its first cell. */
  public int addRow(int line) {
    addRows(line, 1);
    return (rows - 1) * width;
  }

  /** Begins a row whose cells are missing until they are put. */
  public int addEmptyRow(int line) {
    int row = addRow(line);
    Arrays.fill(cells, row, row + width, MISSING);
    return row;
  }

  /** Starts small, for a pipe that brings a row at a time. */
  private void makeRoom() {
    int most = Math.max(width > CELLS ? 1 : LEAST_ROWS, CELLS / width);
    if (rows == most) {
      flush();
    } else {
      lines = Arrays.copyOf(lines, rows == 0 ? Math.min(most, LEAST_ROWS) : most);
      cells = Arrays.copyOf(cells, lines.length * width);
    }
  }

  /** Puts a number, or NaN for a missing one, in a row that starts at this place. */
  public void put(int row, int column, double number) {
    if (looks[column] != Look.SPELLINGS && Math.abs(number) <= Limits.MAX_VALUE) {
      cells[row + column] = Double.doubleToRawLongBits(number);
    } else {
      putEntry(row, column, Double.isNaN(number) ? -1 : entries.add(column, number));
    }
  }

  /** Puts a column's cells from a row on into the last so many rows. */
  public void put(int column, CellColumn source, int first, int count) {
    boolean plain = looks[column] != Look.SPELLINGS && source.hasOnlyNumbers();
    for (int i = plain ? putNumbers(column, source, first, count) : 0; i < count; i++) {
      Object other = source.other(first + i);
      int row = (rows - count + i) * width;
      if (other == null) {
        put(row, column, source.number(first + i));
      } else {
        put(row, column, other);
      }
    }
  }

  /** The hot loop. Returns how many were numbers within the limit, or missing. */
  private int putNumbers(int column, CellColumn source, int first, int count) {
    long[] out = cells;
    int i = 0;
    for (int at = (rows - count) * width + column; i < count; i++, at += width) {
      double number = source.number(first + i);
      if (Math.abs(number) > Limits.MAX_VALUE) {
        break;
      }
      out[at] = Double.doubleToLongBits(number);
    }
    return i;
  }

  /** Puts one of {@link Cells}, or the InvalidDataException that stands for one. */
  public void put(int row, int column, Object cell) {
    if (cell instanceof String text) {
      putEntry(row, column, text.isEmpty() ? -1 : entries.add(column, text));
    } else if (cell instanceof Double number) {
      put(row, column, number.doubleValue());
    } else if (cell instanceof InvalidDataException fault) {
      putEntry(row, column, -1);
      fail(row, names.describe(column) + ": " + fault.getMessage());
    } else {
      putEntry(row, column, entries.add(column, cell));
    }
  }

  /** Puts an entry by its number, or -1 for a missing cell. */
  public void putEntry(int row, int column, int entry) {
    cells[row + column] = MISSING + 1 + entry;
  }

  /** Marks a row as no sound record. The last reason holds, since a row's shape is checked last. */
  public void fail(int row, String reason) {
    faults.put(row / width, reason);
  }

  /** Why the row of this number is no sound record, or null. */
  public @Nullable String fault(int row) {
    return faults.isEmpty() ? null : faults.get(row);
  }

  private void flush() {
    if (rows > 0) {
      Objects.requireNonNull(sink).accept(this);
    }
    rows = 0;
    faults.clear();
  }

  /** Ends a part. */
  public void finish() {
    flush();
    Objects.requireNonNull(sink).finish();
    entries = new Entries();
  }

  /** Commits the part that has been ended. */
  public void commit(Places places) {
    Objects.requireNonNull(sink).commit(places);
  }
}
