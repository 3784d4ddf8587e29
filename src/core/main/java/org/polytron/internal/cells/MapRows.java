package org.polytron.internal.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Limits;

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

  private final List<Schema.Column> columns;
  private final CellDecoder[] decoders;
  private final Notation notation;
  private final Set<String> names;

  /** Refuses a schema whose features have no names. */
  public MapRows(Schema schema) {
    if (!(schema instanceof Schema.Table table)) {
      throw new InvalidDataException(
          "schema: expected a table, whose columns have names, found " + schema);
    }
    this.columns = table.columns();
    this.decoders = CellDecoder.of(table);
    this.notation = Notation.of(table.layout().decimal(), table.layout().delimiter());
    this.names = new HashSet<>(table.header());
  }

  /** Fills a row. An absent column counts as a missing cell, unless all are absent. */
  public Gaps read(Map<String, ?> cells, CellRow row) {
    row.count = 0;
    List<String> absent = new ArrayList<>(0);
    Map<String, String> unseen = new LinkedHashMap<>();
    for (int c = 0; c < decoders.length; c++) {
      String name = columns.get(c).name();
      Object cell = cells.get(name);
      if (cell == null && !cells.containsKey(name)) {
        String key = otherSpelling(name, cells);
        cell = key == null ? null : cells.get(key);
        if (key == null) {
          absent.add(name);
        }
      }
      try {
        if (!add(decoders[c], cell, row)) {
          unseen.put(name, text(cell));
        }
      } catch (InvalidDataException e) {
        throw new InvalidDataException("column " + Text.quote(name) + ": " + e.getMessage(), e);
      }
    }
    if (absent.size() == decoders.length) {
      throw new InvalidDataException(
          "the row has none of the model's columns: " + Text.quoted(absent));
    }
    return new Gaps(absent, unseen);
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

  /** Returns false for a category that the model does not know. */
  private boolean add(CellDecoder decoder, @Nullable Object cell, CellRow row) {
    if (decoder.isNumber()
        && cell instanceof Number number
        && Math.abs(number.doubleValue()) <= Limits.MAX_VALUE) {
      decoder.add(decoder.number(number.doubleValue()), row);
      return true;
    }
    String text = text(cell);
    if (decoder.expands()) {
      decoder.expand(text, row);
    } else if (decoder.isNumber()) {
      decoder.add(decoder.number(text, notation.orAsShown(text)), row);
    } else {
      int category = decoder.category(text, true);
      decoder.add(category, row);
      return category >= 0 || decoder.isMissing(text);
    }
    return true;
  }

  /** Dates, times and collections print themselves as a file would have them. */
  private static String text(@Nullable Object cell) {
    if (cell == null || (cell instanceof Number number && Double.isNaN(number.doubleValue()))) {
      return "";
    } else if (cell instanceof float[] floats) {
      return Arrays.toString(floats);
    }
    return cell instanceof double[] doubles
        ? Arrays.toString(doubles)
        : Text.tidy(String.valueOf(cell));
  }
}
