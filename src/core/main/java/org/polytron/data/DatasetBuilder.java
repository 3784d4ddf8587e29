package org.polytron.data;

import org.jspecify.annotations.Nullable;
import org.polytron.internal.rows.RowsBuilder;

/**
 * Builds a {@link Dataset} row by row, of any size: what outgrows a quarter of the heap goes to a
 * memory-mapped file in the folder {@code polytron.cache}, by default {@code java.io.tmpdir}. A
 * builder belongs to one thread, and is not to be used after {@code build}.
 *
 * <p>Rows are copied. A null label marks a row that is only to be predicted.
 */
public final class DatasetBuilder {
  private final RowsBuilder rows = new RowsBuilder();

  /** Takes NaN as a missing value. */
  public DatasetBuilder allowMissing() {
    rows.allowMissing();
    return this;
  }

  /** Adds a dense row. */
  public void add(double[] row, @Nullable String label, float weight) {
    rows.add(row, label, weight);
  }

  /** Adds a dense row. */
  public void add(float[] row, @Nullable String label, float weight) {
    rows.add(row, label, weight);
  }

  /** Adds a sparse row of {@code count} entries, whose indices ascend and count from 0. */
  public void add(int[] indices, double[] values, int count, @Nullable String label, float weight) {
    rows.add(indices, values, count, label, weight);
  }

  /** The data, as wide as its longest row. */
  public Dataset build() {
    return rows.build();
  }

  /** The data under a schema that is at least as wide. */
  public Dataset build(Schema schema) {
    return rows.build(schema);
  }
}
