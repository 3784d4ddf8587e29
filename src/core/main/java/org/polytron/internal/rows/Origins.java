package org.polytron.internal.rows;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The offsets that are taken from some columns before their values are rounded to float, so that
 * 1e9 + 0.5 keeps its fraction. Few data sets have any.
 *
 * @param columns the columns that have an offset, ascending
 * @param offsets the offset of each of those
 */
public record Origins(int[] columns, double[] offsets) {
  public static final Origins NONE = new Origins(new int[0], new double[0]);

  /** The rows that origins are chosen from. */
  public static final int SAMPLE_ROWS = 64;

  /** A column gets an origin if its offset would cost half of a float's digits. */
  private static final double OFFSET_OVER_SPREAD = 4096;

  /** The offset past which a column that has not varied yet gets one too. */
  private static final double LARGE = 1 << 20;

  /** A row that waits for the origins: its non-zeros, ascending. */
  record Row(int[] indices, double[] values, int label, float weight) {}

  public static Origins of(List<Row> sample) {
    int[] columns =
        sample.isEmpty()
            ? new int[0]
            : IntStream.of(sample.get(0).indices())
                .filter(column -> offset(sample, column) != 0)
                .toArray();
    return new Origins(
        columns, IntStream.of(columns).mapToDouble(column -> offset(sample, column)).toArray());
  }

  private static double offset(List<Row> sample, int column) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (Row row : sample) {
      int at = Arrays.binarySearch(row.indices(), column);
      if (at < 0) {
        return 0;
      }
      if (!Double.isNaN(row.values()[at])) {
        min = Math.min(min, row.values()[at]);
        max = Math.max(max, row.values()[at]);
      }
    }
    // A short sample is all the data, such as one row to predict: its column will never vary.
    double unvaried = sample.size() == SAMPLE_ROWS ? LARGE : OFFSET_OVER_SPREAD;
    return max >= min && Math.abs(min) > (max > min ? OFFSET_OVER_SPREAD * (max - min) : unvaried)
        ? min
        : 0;
  }

  public double of(int column) {
    int at = Arrays.binarySearch(columns, column);
    return at < 0 ? 0 : offsets[at];
  }
}
