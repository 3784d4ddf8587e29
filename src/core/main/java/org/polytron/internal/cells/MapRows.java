package org.polytron.internal.cells;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Text;

/**
 * Reads a table's rows from maps of cells by column name, as a file's are read. Threads may share
 * it.
 */
public final class MapRows {
  /** The columns that a row lacked, and its cells that training never saw, by column. */
  public record Gaps(List<String> absent, Map<String, String> unseen) {
    /** Refuses a row that lacks a column. */
    public void requireAll() {
      if (!absent.isEmpty()) {
        throw new InvalidDataException("the row lacks the column " + Text.quote(absent.get(0)));
      }
    }
  }

  /** Interned, as the keys in a program's source are, which a map then finds without comparing. */
  private final String[] columnNames;

  private final CellDecoder[] decoders;

  /** The same for a number that shows a decimal point, and for one that shows a comma. */
  private final Map<Notation, CellDecoder[]> byShownMark = new ConcurrentHashMap<>();

  private final Schema.Table table;
  private final Set<String> names;

  /** Refuses a schema whose features have no names. */
  public MapRows(Schema schema) {
    if (!(schema instanceof Schema.Table named)) {
      throw new InvalidDataException(
          "schema: expected a table, whose columns have names, found " + schema);
    }
    this.table = named;
    this.columnNames =
        table.columns().stream().map(column -> column.name().intern()).toArray(String[]::new);
    this.decoders = CellDecoder.of(table);

    this.names = new HashSet<>(table.header());
  }

  /** Fills a row. An absent column counts as a missing cell, unless all are absent. */
  public Gaps read(Map<String, ?> cells, CellRow row) {
    row.count = 0;
    List<String> absent = List.of();
    Map<String, String> unseen = Map.of();
    for (int c = 0; c < decoders.length; c++) {
      String name = columnNames[c];
      Object cell = cells.get(name);
      if (cell == null && !cells.containsKey(name)) {
        String key = otherSpelling(name, cells);
        cell = key == null ? null : cells.get(key);
        if (key == null) {
          absent = absent.isEmpty() ? new ArrayList<>() : absent;
          absent.add(name);
        }
      }
      try {
        if (!decoders[c].addPlain(cell, row) && !add(c, Cells.of(cell), row)) {
          unseen = unseen.isEmpty() ? new LinkedHashMap<>() : unseen;
          unseen.put(name, Cells.spell(Cells.of(cell)));
        }
      } catch (InvalidDataException e) {
        throw new InvalidDataException("column " + Text.quote(name) + ": " + e.getMessage(), e);
      }
    }
    if (absent.size() == decoders.length) {
      throw new InvalidDataException(
          "the row has none of the model's columns: " + Text.quoted(absent));
    }
    return new Gaps(
        List.copyOf(absent), unseen.isEmpty() ? unseen : Collections.unmodifiableMap(unseen));
  }

  /** The one key that is a name in another letter case or with blanks, and no other column's. */
  private @Nullable String otherSpelling(String name, Map<String, ?> cells) {
    String found = null;
    for (String key : cells.keySet()) {
      if (key != null && !names.contains(key) && Text.tidy(key).equalsIgnoreCase(name)) {
        if (found != null) {
          throw new InvalidDataException(
              "both "
                  + Text.quote(found)
                  + " and "
                  + Text.quote(key)
                  + " may be the column "
                  + Text.quote(name));
        }
        found = key;
      }
    }
    return found;
  }

  /**
   * Returns false for a cell that training never saw. One that stands alone has the model's decimal
   * mark, unless it shows the other.
   */
  private boolean add(int column, Object cell, CellRow row) {
    Notation shown =
        cell instanceof String text && decoders[column].column.isNumber()
            ? Notation.UNKNOWN.orAsShown(text)
            : Notation.UNKNOWN;
    CellDecoder[] all =
        shown == Notation.UNKNOWN
            ? decoders
            : byShownMark.computeIfAbsent(shown, _ -> CellDecoder.of(table, shown));
    return all[column].add(cell, true, row) != CellDecoder.Outcome.UNSEEN;
  }
}
