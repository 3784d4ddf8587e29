package org.polytron.io.internal.csv;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.TableEncoder;
import org.polytron.io.internal.source.Decimals;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.RowParser;
import org.polytron.io.internal.source.Text;

/** Parses a table's records into rows of features. */
final class CsvParser extends RowParser {
  private final CsvReader reader;
  private final TableEncoder encoder;
  private final Notation notation;
  private final CsvCells cells;
  private final Decimals decimals;
  private final int width;

  /** For each of the file's columns, its place among the encoder's, or -1. */
  private final int[] slots;

  /** The same for the columns that the hot loop may take; a last -1 stops it. */
  private final int[] plainSlots;

  /** The row at hand: a number, or a category's place, for each of the encoder's columns. */
  private final double[] row;

  private final int[] indices;
  private final double[] values;
  private final boolean hasText;
  private final long[] missing;
  private final long[] unseen;
  private int column;
  private @Nullable String label;
  private float weight = 1;

  CsvParser(CsvReader reader, RowsBuilder target) {
    super(target);
    this.reader = reader;
    this.encoder = reader.encoder;
    this.notation = reader.notation;
    this.cells = new CsvCells(reader.head.delimiter);
    this.decimals = new Decimals(notation.mark);
    this.width = reader.head.width;
    this.slots = new int[width];
    this.plainSlots = new int[width + 1];
    Arrays.fill(slots, -1);
    Arrays.fill(plainSlots, -1);
    int count = encoder.columns.size();
    boolean text = false;
    for (int slot = 0; slot < count; slot++) {
      int j = reader.roles.features.get(slot);
      slots[j] = slot;
      plainSlots[j] = encoder.isText(slot) || notation.mark == cells.delimiter ? -1 : slot;
      text |= encoder.isText(slot);
    }
    this.hasText = text;
    this.row = new double[count];
    this.indices = new int[text ? count : 0];
    this.values = new double[indices.length];
    this.missing = new long[count];
    this.unseen = new long[count];
  }

  @Override
  public int parseRecord(Input.Chunk chunk, int from) {
    byte[] bytes = chunk.bytes;
    if (cells.beginRecord(bytes, from, chunk.length)) {
      column = 0;
      label = null;
      InvalidDataException fault = null;
      while (!cells.endsRecord && parsePlainNumbers(bytes) < width) {
        cells.scan(bytes, chunk.length);
        try {
          take(bytes);
        } catch (InvalidDataException e) {
          fault = fault != null ? fault : inColumn(e);
        }
        column++;
      }
      // A cell too many or too few is the cause of whatever else seems wrong in the row.
      cells.endRecord(bytes, chunk.length, column, width);
      if (fault != null) {
        throw fault;
      }
      addRow();
    }
    line += cells.lines;
    return cells.next;
  }

  /** The hot loop: takes bare numbers that a delimiter follows, and returns the next column. */
  private int parsePlainNumbers(byte[] bytes) {
    int delimiter = cells.delimiter;
    int at = cells.next;
    int j = column;
    for (int slot; (slot = plainSlots[j]) >= 0; j++) {
      if (bytes[at] == '0' && bytes[at + 1] == delimiter && delimiter != ' ') {
        // Most cells of most wide tables.
        row[slot] = 0;
        at += 2;
        continue;
      }
      double value = decimals.parse(bytes, at);
      int end = decimals.end;
      if (!(Math.abs(value) <= Decimals.MAX_VALUE)
          || bytes[end] != delimiter
          || (delimiter == ' ' && bytes[end + 1] <= ' ')) {
        break;
      }
      row[slot] = value;
      at = end + 1;
    }
    cells.next = at;
    column = j;
    return j;
  }

  private void take(byte[] bytes) {
    int slot = slots[column];
    if (column == reader.roles.group) {
      rows.group(cells.text(bytes).hashCode());
    }
    if (column == reader.roles.label) {
      label = label(cells.text(bytes));
    } else if (column == reader.roles.weight) {
      weight = (float) number(bytes, false);
    } else if (slot >= 0 && encoder.isText(slot)) {
      String cell = cells.text(bytes);
      row[slot] = encoder.category(slot, cell);
      unseen[slot] += row[slot] < 0 ? 1 : 0;
    } else if (slot >= 0) {
      row[slot] = number(bytes, reader.tentative);
      missing[slot] += Double.isNaN(row[slot]) ? 1 : 0;
    }
  }

  private double number(byte[] bytes, boolean tentative) {
    double value = decimals.parse(bytes, cells.from);
    if (decimals.end == cells.to && Math.abs(value) <= Decimals.MAX_VALUE) {
      return value;
    }
    String cell = cells.isEmpty() ? "" : cells.text(bytes);
    if (!tentative) {
      return notation.read(cell);
    }
    // A first sign of the decimal mark, or text, may change what the cells before it meant.
    if (!notation.isSettled() && (cell.indexOf(',') >= 0 || cell.indexOf('.') >= 0)) {
      throw new FormatReader.Surprise();
    }
    try {
      return notation.read(cell);
    } catch (InvalidDataException ignored) {
      throw new FormatReader.Surprise();
    }
  }

  private @Nullable String label(String cell) {
    if (!Notation.isMissing(cell)) {
      // 1,0 is the class 1 to a spreadsheet that writes decimal commas.
      boolean comma = notation == Notation.COMMA && cell.indexOf(',') >= 0;
      return comma && Notation.readings(cell) != 0 ? cell.replace(',', '.') : cell;
    }
    if (reader.options.labelsRequired()) {
      throw new InvalidDataException(
          "expected a label, found " + (cell.isEmpty() ? "an empty cell" : Text.quote(cell)));
    }
    return null;
  }

  private InvalidDataException inColumn(InvalidDataException e) {
    return new InvalidDataException(reader.head.describe(column) + ": " + e.getMessage(), e);
  }

  private void addRow() {
    if (!hasText) {
      rows.add(row, label, weight);
      return;
    }
    int count = 0;
    for (int slot = 0; slot < row.length; slot++) {
      boolean text = encoder.isText(slot);
      if (text ? row[slot] >= 0 : row[slot] != 0) {
        indices[count] = encoder.firsts[slot] + (text ? (int) row[slot] : 0);
        values[count++] = text ? 1 : row[slot];
      }
    }
    rows.add(indices, values, count, label, weight);
  }

  @Override
  public void commit() {
    super.commit();
    for (int slot = 0; slot < row.length; slot++) {
      reader.missing[slot] += missing[slot];
      reader.unseen[slot] += unseen[slot];
    }
    Arrays.fill(missing, 0);
    Arrays.fill(unseen, 0);
  }
}
