package org.polytron.data;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.polytron.internal.rows.StoredRows;

/**
 * Immutable rows of features, each with a class and a weight. Views such as {@link #select} share
 * the rows and copy nothing. Larger or sparse data is made with a {@link DatasetBuilder}.
 */
public sealed interface Dataset permits StoredRows {
  /** A copy of dense rows, whose labels are the numbers' own spellings. */
  static Dataset of(float[][] rows, int[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], Integer.toString(labels[i]), 1));
  }

  /** A copy of dense rows. */
  static Dataset of(float[][] rows, String[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], labels[i], 1));
  }

  /** A copy of dense rows. A large offset in a column costs no precision. */
  static Dataset of(double[][] rows, String[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], labels[i], 1));
  }

  private static Dataset of(
      int rows, int labels, IntUnaryOperator length, ObjIntConsumer<DatasetBuilder> add) {
    if (labels != rows) {
      throw new InvalidDataException(
          "labels: expected one for each of " + rows + " rows, found " + labels);
    }
    DatasetBuilder builder = new DatasetBuilder();
    for (int i = 0; i < rows; i++) {
      if (length.applyAsInt(i) != length.applyAsInt(0)) {
        throw new InvalidDataException(
            "row "
                + i
                + ": expected "
                + length.applyAsInt(0)
                + " features, found "
                + length.applyAsInt(i));
      }
      try {
        add.accept(builder, i);
      } catch (InvalidDataException e) {
        throw new InvalidDataException("row " + i + ": " + e.getMessage(), e);
      }
    }
    return builder.build();
  }

  long rows();

  int features();

  Schema schema();

  /** The name of each class. A selection keeps them all, even those that it has no row of. */
  List<String> labels();

  /** Whether each of these rows has a label. */
  boolean isLabelled();

  /** A row's place in {@link #labels()}, or -1 if it has no label. */
  int classOf(long row);

  float weightOf(long row);

  /**
   * A dense copy of one row, as it was added, with NaN for a missing value. The values of a
   * training file are rounded to float, except in a column with a large offset.
   */
  double[] row(long row);

  /** The number of rows of each class. */
  long[] classCounts();

  /** The listed rows, in that order. */
  Dataset select(long... picked);

  /** A view of {@code count} rows, whose row i is this one's {@code rowAt(i)}, a pure function. */
  Dataset select(long count, LongUnaryOperator rowAt);

  /** At most {@code count} rows, drawn without replacement; all, in order, if there are no more. */
  Dataset sample(long count, long seed);

  /** The same rows with these weights, one a row. */
  Dataset withWeights(float[] rowWeights);

  /** The same rows in these groups, one a row. Validation never splits a group's rows. */
  Dataset withGroups(long[] rowGroups);

  /** The same for groups that are numbered by ints. */
  default Dataset withGroups(int[] rowGroups) {
    return withGroups(IntStream.of(rowGroups).asLongStream().toArray());
  }

  /**
   * The same rows with their classes numbered as in {@code first}; labels that it lacks follow. A
   * label is taken for the one there that differs from it only in letter case or a last period.
   */
  Dataset withLabels(List<String> first);
}
