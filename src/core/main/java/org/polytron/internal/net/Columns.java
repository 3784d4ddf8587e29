package org.polytron.internal.net;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;

/**
 * The user's columns of a schema, and the features of each. Outside a table, each feature is a
 * column.
 */
public final class Columns {
  private final Schema schema;
  private final List<Schema.Column> columns;

  /** Each column's first feature. */
  private final int[] firsts;

  private final int[] columnOf;

  public Columns(Schema schema) {
    this.schema = schema;
    this.columns = schema instanceof Schema.Table table ? table.columns() : List.of();
    this.firsts = new int[columns.size() + 1];
    this.columnOf = new int[columns.isEmpty() ? 0 : schema.features()];
    for (int c = 0; c < columns.size(); c++) {
      firsts[c + 1] = firsts[c] + columns.get(c).features();
      Arrays.fill(columnOf, firsts[c], firsts[c + 1], c);
    }
  }

  public int of(int feature) {
    return columns.isEmpty() ? feature : columnOf[feature];
  }

  public int firstFeature(int column) {
    return columns.isEmpty() ? column : firsts[column];
  }

  public Schema.Column get(int column) {
    return columns.isEmpty()
        ? new Schema.Column(
            Integer.toString(
                column + (schema instanceof Schema.Indexed indexed ? indexed.base() : 1)),
            List.of())
        : columns.get(column);
  }

  /** The term that a feature stands for, or null. */
  public @Nullable String term(int feature) {
    int column = of(feature);
    return !columns.isEmpty() && columns.get(column).content() instanceof Schema.Words words
        ? words.parts().get(feature - firsts[column])
        : null;
  }
}
