package org.polytron.io;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Labels;
import org.polytron.io.internal.csv.Notation;
import org.polytron.io.internal.source.Decimals;
import org.polytron.io.internal.source.Text;

/**
 * Turns a table's raw row into the features that a model expects, as reading a file does. It is
 * immutable, and threads may share it.
 */
public final class TableEncoder {
  /** The category of a text column's missing cells. */
  static final String MISSING = "?";

  public final List<Schema.Column> columns;
  final int features;

  /** Each column's first feature. */
  public final int[] firsts;

  private final @Nullable Labels[] categories;

  /** A spreadsheet saves True as TRUE. Categories that differ only in case are -1 here. */
  private final List<Map<String, Integer>> byLowerCase = new ArrayList<>();

  public TableEncoder(List<Schema.Column> columns) {
    this.columns = columns;
    this.firsts = new int[columns.size()];
    this.categories = new Labels[columns.size()];
    int next = 0;
    for (int c = 0; c < firsts.length; c++) {
      List<String> known = columns.get(c).categories();
      categories[c] = known.isEmpty() ? null : new Labels(known);
      Map<String, Integer> places = known.isEmpty() ? Map.of() : new HashMap<>();
      for (int k = 0; k < known.size(); k++) {
        places.put(lowerCase(known.get(k)), places.containsKey(lowerCase(known.get(k))) ? -1 : k);
      }
      byLowerCase.add(places);
      firsts[c] = next;
      next += columns.get(c).features();
    }
    this.features = next;
  }

  /** The encoder for a model that was trained on a table: {@code of(model.schema())}. */
  public static TableEncoder of(Schema schema) {
    if (schema instanceof Schema.Table table) {
      return new TableEncoder(table.columns());
    }
    throw new InvalidDataException(
        "schema: expected a table, whose columns have names, found " + schema);
  }

  /**
   * The row to predict for these cells, by column name. A cell is a number, text, or null if it is
   * missing. Other columns are ignored, and a category that training never saw sets no feature.
   *
   * @throws InvalidDataException if a column is absent, or text stands where a number should
   */
  public double[] encode(Map<String, ?> cells) {
    double[] row = new double[features];
    for (int c = 0; c < firsts.length; c++) {
      String name = columns.get(c).name();
      if (!cells.containsKey(name)) {
        throw new InvalidDataException("the row lacks the column " + Text.quote(name));
      }
      Object cell = cells.get(name);
      if (!isText(c)) {
        row[firsts[c]] = number(name, cell);
        continue;
      }
      int category = category(c, text(cell));
      if (category >= 0) {
        row[firsts[c] + category] = 1;
      }
    }
    return row;
  }

  private static double number(String column, @Nullable Object cell) {
    if (cell instanceof Number number && Math.abs(number.doubleValue()) <= Decimals.MAX_VALUE) {
      return number.doubleValue();
    }
    try {
      return Notation.LIKELY_POINT.read(text(cell));
    } catch (InvalidDataException e) {
      throw new InvalidDataException("column " + Text.quote(column) + ": " + e.getMessage(), e);
    }
  }

  private static String text(@Nullable Object cell) {
    return cell == null ? "" : Text.tidy(cell.toString());
  }

  public boolean isText(int column) {
    return categories[column] != null;
  }

  /** A cell's place among its column's categories, or -1. */
  public int category(int column, String cell) {
    Labels known = categories[column];
    int exact = known == null ? -1 : known.indexOf(categoryName(cell));
    return exact >= 0 ? exact : byLowerCase.get(column).getOrDefault(lowerCase(cell), -1);
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  public static String categoryName(String cell) {
    return Notation.isMissing(cell) ? MISSING : cell;
  }
}
