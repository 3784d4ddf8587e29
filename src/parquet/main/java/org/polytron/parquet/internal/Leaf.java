package org.polytron.parquet.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/** Goes through the values of one stored column. Those of a dictionary become cells only once. */
final class Leaf extends PrimitiveConverter {
  final ColumnDescriptor descriptor;

  private final ParquetValues values;

  /** For a list, the definition level from which it has an item; else 0. */
  private final int itemLevel;

  private final VersionParser.@Nullable ParsedVersion writer;

  private @Nullable PageReader pages;
  private @Nullable ColumnReader reader;
  private long valuesLeft;
  private Object[] dictionary = new Object[0];
  private double[] items = new double[16];

  /** The value at hand: a cell, or else a number that is NaN if it is missing. */
  private @Nullable Object cell;

  private double number;

  Leaf(
      ColumnDescriptor descriptor,
      ParquetValues values,
      int itemLevel,
      VersionParser.@Nullable ParsedVersion writer) {
    this.descriptor = descriptor;
    this.values = values;
    this.itemLevel = itemLevel;
    this.writer = writer;
  }

  boolean isList() {
    return itemLevel > 0;
  }

  /** Moves to a row group, and returns the number of its values. */
  long open(PageReadStore group) {
    pages = group.getPageReader(descriptor);
    reader = null;
    valuesLeft = pages.getTotalValueCount();
    return valuesLeft;
  }

  /** Made on the thread that reads, since it unpacks the first pages. */
  private ColumnReader reader() {
    reader = reader != null ? reader : new ColumnReaderImpl(descriptor, pages, this, writer);
    return reader;
  }

  /** Reads a value for each of the next rows. */
  void readValues(CellColumn out, int rows) {
    ColumnReader from = reader();
    for (int row = 0; row < rows; row++) {
      take(from);
      if (cell == null) {
        out.set(row, number);
      } else {
        out.set(row, cell);
      }
    }
  }

  /** The next row's values, as an array of numbers or else a list; null if it has none. */
  @Nullable Object readList() {
    ColumnReader from = reader();
    if (from.getCurrentDefinitionLevel()
        < (isList() ? itemLevel : descriptor.getMaxDefinitionLevel())) {
      take(from);
      return null;
    }
    List<@Nullable Object> cells = new ArrayList<>(0);
    int count = 0;
    do {
      take(from);
      if (values.type() != Field.Type.NUMBER) {
        cells.add(cell);
      } else {
        items = count < items.length ? items : Arrays.copyOf(items, 2 * count);
        items[count++] =
            cell == null
                ? number
                : cell instanceof Double boxed
                    ? boxed
                    : Double.parseDouble(cell.equals("") ? "NaN" : cell.toString());
      }
    } while (valuesLeft > 0 && from.getCurrentRepetitionLevel() > 0);
    return count > 0 ? Arrays.copyOf(items, count) : cells;
  }

  private void take(ColumnReader from) {
    if (valuesLeft-- == 0) {
      throw new InvalidDataException(
          "the Parquet file is damaged: a column ends before its rows do");
    }
    cell = null;
    number = Double.NaN;
    if (from.getCurrentDefinitionLevel() == descriptor.getMaxDefinitionLevel()) {
      from.writeCurrentValueToConverter();
    }
    from.consume();
  }

  @Override
  public boolean hasDictionarySupport() {
    return true;
  }

  @Override
  public void setDictionary(Dictionary stored) {
    dictionary = new Object[stored.getMaxId() + 1];
    for (int id = 0; id < dictionary.length; id++) {
      cell = null;
      switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
        case BOOLEAN -> addBoolean(stored.decodeToBoolean(id));
        case INT32 -> addInt(stored.decodeToInt(id));
        case INT64 -> addLong(stored.decodeToLong(id));
        case FLOAT -> addFloat(stored.decodeToFloat(id));
        case DOUBLE -> addDouble(stored.decodeToDouble(id));
        default -> addBinary(stored.decodeToBinary(id));
      }
      dictionary[id] = cell == null ? Double.valueOf(number) : cell;
    }
  }

  @Override
  public void addValueFromDictionary(int id) {
    cell = dictionary[id];
  }

  @Override
  public void addBinary(Binary value) {
    cell = values.ofBytes().apply(value);
  }

  @Override
  public void addBoolean(boolean value) {
    cell = Boolean.toString(value);
  }

  @Override
  public void addDouble(double value) {
    number = value;
  }

  @Override
  public void addFloat(float value) {
    number = value;
  }

  @Override
  public void addInt(int value) {
    addLong(value);
  }

  @Override
  public void addLong(long value) {
    if (values.ofWhole() != null) {
      cell = CellColumn.cell(values.ofWhole().apply(value));
    } else if (value == (int) value) {
      number = (double) value;
    } else {
      cell = CellColumn.cell(value);
    }
  }
}
