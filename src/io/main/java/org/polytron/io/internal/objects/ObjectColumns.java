package org.polytron.io.internal.objects;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.ColumnBatches;
import org.polytron.io.internal.columns.Field;

/** A table whose columns are all on the heap. */
public final class ObjectColumns implements ColumnBatches {
  /** So many different strings are held only once each. */
  private static final int SHARED_STRINGS = 1 << 16;

  private final List<Field> fields = new ArrayList<>();
  private final List<CellColumn> columns = new ArrayList<>();
  private final Map<String, String> strings = new HashMap<>();
  private boolean ordered = true;
  private int rows;
  private boolean taken;

  ObjectColumns() {}

  /** Copies maps of cells by name. */
  public static ObjectColumns ofRows(Iterable<? extends Map<String, ?>> maps) {
    ObjectColumns table = new ObjectColumns();
    Map<String, Integer> places = new HashMap<>();
    for (Map<String, ?> map : maps) {
      int row = table.addRow();
      if (map == null) {
        throw new InvalidDataException("row " + (row + 1) + ": expected a map, found null");
      }
      table.ordered &= hasOrder(map);
      int last = -1;
      for (Map.Entry<String, ?> cell : map.entrySet()) {
        int place = places.computeIfAbsent(cell.getKey(), _ -> table.columns.size());
        if (place == table.columns.size()) {
          table.add(cell.getKey(), Field.Type.EVIDENT, new CellColumn());
        }
        table.set(table.columns.get(place), row, cell.getValue());
        // Unless all rows agree on an order, the first one's must decide nothing.
        table.ordered &= place > last;
        last = place;
      }
    }
    return table.sorted();
  }

  private static boolean hasOrder(Map<String, ?> map) {
    return map instanceof SequencedMap && !(map instanceof SortedMap);
  }

  /** Takes arrays or lists by name. */
  public static ObjectColumns ofColumns(Map<String, ?> arrays) {
    ObjectColumns table = new ObjectColumns();
    table.ordered = hasOrder(arrays);
    for (Map.Entry<String, ?> named : arrays.entrySet()) {
      Object array =
          named.getValue() instanceof Collection<?> list ? list.toArray() : named.getValue();
      String column = "column " + Text.quote(String.valueOf(named.getKey()));
      if (array == null || !array.getClass().isArray()) {
        throw new InvalidDataException(
            column
                + ": expected an array or a list, found "
                + (array == null ? "null" : "a " + array.getClass().getTypeName()));
      } else if (!table.columns.isEmpty() && Array.getLength(array) != table.rows) {
        throw new InvalidDataException(
            column
                + ": expected "
                + Text.count(table.rows, "cell")
                + ", as in the others, found "
                + Array.getLength(array));
      }
      table.rows = Array.getLength(array);
      table.add(
          named.getKey(),
          array instanceof String[] ? Field.Type.STRING : Field.Type.EVIDENT,
          table.columnOf(array));
    }
    return table.sorted();
  }

  private CellColumn columnOf(Object array) {
    if (array instanceof double[] numbers) {
      return new CellColumn(numbers);
    }
    CellColumn column = new CellColumn();
    column.clear(rows);
    for (int row = 0; row < rows; row++) {
      switch (array) {
        case float[] numbers -> column.set(row, numbers[row]);
        case int[] numbers -> column.set(row, numbers[row]);
        case long[] numbers -> column.set(row, Cells.of(numbers[row]));
        case Object[] cells -> set(column, row, cells[row]);
        default -> set(column, row, Array.get(array, row));
      }
    }
    return column;
  }

  /** A hash map's order differs from run to run, and the model must not. */
  private ObjectColumns sorted() {
    if (!ordered) {
      Map<Field, CellColumn> byName = new TreeMap<>(Comparator.comparing(Field::name));
      for (int j = 0; j < fields.size(); j++) {
        byName.put(fields.get(j), columns.get(j));
      }
      fields.clear();
      columns.clear();
      fields.addAll(byName.keySet());
      columns.addAll(byName.values());
    }
    return this;
  }

  void add(@Nullable String name, Field.Type type, CellColumn column) {
    if (name == null) {
      throw new InvalidDataException("a column's name is null");
    }
    fields.add(new Field(name, type));
    columns.add(column);
  }

  /** Returns the new row's number. */
  int addRow() {
    Team.checkInterrupt();
    return rows++;
  }

  /** Sets a Java value, of which it keeps nothing that its owner may change. */
  void set(CellColumn column, int row, @Nullable Object value) {
    Object cell = CellColumn.cell(value instanceof double[] numbers ? numbers.clone() : value);
    if (cell instanceof String text) {
      String known =
          strings.size() < SHARED_STRINGS ? strings.putIfAbsent(text, text) : strings.get(text);
      cell = known != null ? known : text;
    }
    column.set(row, cell);
  }

  /** Whether the columns are in an order that the user chose. */
  public boolean isOrdered() {
    return ordered;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public void rewind(boolean[] wanted) {
    taken = false;
  }

  /** All rows are one batch, of which a glance takes the start. */
  @Override
  public int next(int mostRows) {
    int count = taken ? 0 : Math.min(rows, mostRows);
    taken = true;
    return count;
  }

  @Override
  public CellColumn column(int column) {
    return columns.get(column);
  }
}
