package org.polytron.internal.encode;

import java.util.stream.LongStream;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;

/** Reads data sets back, for comparisons. */
public final class Rows {
  private Rows() {}

  public static double[][] of(Dataset data) {
    return LongStream.range(0, data.rows()).mapToObj(data::row).toArray(double[][]::new);
  }

  public static String[] labels(Dataset data) {
    return LongStream.range(0, data.rows())
        .mapToObj(i -> data.labels().get(data.classOf(i)))
        .toArray(String[]::new);
  }

  /** The rows as the kernels get them, bias input included. */
  public static float[][] scaled(Dataset data, Scaling scaling) {
    Batch batch = new Batch(scaling, (int) data.rows());
    new ScaledData(data, scaling).load(batch, 0, (int) data.rows());
    return of(batch);
  }

  public static float[][] of(Batch batch) {
    float[][] rows = new float[batch.size()][batch.inputs().columns()];
    for (int i = 0; i < rows.length; i++) {
      batch.inputs().copyRow(i, rows[i], 0);
    }
    return rows;
  }

  /** A data set that may have missing values, whose labels alternate. */
  public static Dataset data(double[]... rows) {
    DatasetBuilder builder = new DatasetBuilder().allowMissing();
    for (int i = 0; i < rows.length; i++) {
      builder.add(rows[i], i % 2 == 0 ? "a" : "b", 1);
    }
    return builder.build();
  }
}
