package org.polytron.io;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Limits;
import org.polytron.io.internal.csv.CellDecoder;
import org.polytron.io.internal.csv.Notation;
import org.polytron.io.internal.source.Text;

/**
 * Turns a table's raw row into the features that a model expects, as reading a file does. It is
 * immutable, and threads may share it.
 */
public final class TableEncoder {
  private final List<Schema.Column> columns;
  private final int features;
  private final CellDecoder[] decoders;
  private final Notation notation;

  private TableEncoder(Schema.Table table) {
    this.columns = table.columns();
    this.features = table.features();
    this.decoders = CellDecoder.of(table);
    this.notation = Notation.of(table.layout().decimal(), table.layout().delimiter());
  }

  /** The encoder for a model that was trained on a table: {@code of(model.schema())}. */
  public static TableEncoder of(Schema schema) {
    if (schema instanceof Schema.Table table) {
      return new TableEncoder(table);
    }
    throw new InvalidDataException(
        "schema: expected a table, whose columns have names, found " + schema);
  }

  /**
   * The row to predict for these cells, by column name. A cell is a number, text as the training
   * file would have it, or null if it is missing. Other columns are ignored, and a category that
   * training never saw sets no feature.
   *
   * @throws InvalidDataException if a column is absent, or text stands where a number should
   */
  public double[] encode(Map<String, ?> cells) {
    double[] row = new double[features];

    for (int c = 0; c < decoders.length; c++) {
      String name = columns.get(c).name();
      if (!cells.containsKey(name)) {
        throw new InvalidDataException("the row lacks the column " + Text.quote(name));
      }
      Object cell = cells.get(name);
      if (decoders[c].isText()) {
        int category = decoders[c].category(text(cell), true);
        if (category >= 0) {
          row[decoders[c].firstFeature + category] = 1;
        }
      } else {
        row[decoders[c].firstFeature] = number(c, cell);
      }
    }
    return row;
  }

  private double number(int column, @Nullable Object cell) {
    if (cell instanceof Number number && Math.abs(number.doubleValue()) <= Limits.MAX_VALUE) {
      return decoders[column].number(number.doubleValue());
    }
    String text = text(cell);
    try {
      return decoders[column].number(text, notation.orAsShown(text));
    } catch (InvalidDataException e) {
      throw new InvalidDataException(
          "column " + Text.quote(columns.get(column).name()) + ": " + e.getMessage(), e);
    }
  }

  private static String text(@Nullable Object cell) {
    boolean missing =
        cell == null || (cell instanceof Number number && Double.isNaN(number.doubleValue()));
    return missing ? "" : Text.tidy(String.valueOf(cell));
  }
}
