package org.polytron.io;

import java.util.Map;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.MapRows;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Decimals;

/**
 * Turns a table's raw row into the features that a model expects, as reading a file does. It is
 * immutable, and threads may share it.
 */
public final class TableEncoder {
  private final MapRows rows;
  private final int features;

  private TableEncoder(Schema schema) {
    this.rows = new MapRows(schema);
    this.features = schema.features();
  }

  /** The encoder for a model that was trained on a table: {@code of(model.schema())}. */
  public static TableEncoder of(Schema schema) {
    return new TableEncoder(schema);
  }

  /**
   * The row to predict for these cells, by column name. A cell is a number, text as the training
   * file would have it, or null if it is missing. Other columns are ignored, and a category that
   * training never saw sets no feature.
   *
   * @throws InvalidDataException if a column is absent, or text stands where a number should
   */
  public double[] encode(Map<String, ?> cells) {
    CellRow row = new CellRow(new Decimals('.'));
    rows.read(cells, row).requireAll();
    return row.dense(features);
  }
}
