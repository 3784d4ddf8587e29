package org.polytron.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Data frames of a label, features and a weight. */
final class Frames {
  private static final StructType SCHEMA =
      new StructType()
          .add("label", DataTypes.DoubleType)
          .add("features", SQLDataTypes.VectorType())
          .add("weight", DataTypes.DoubleType);

  private Frames() {}

  static Row row(double label, Vector features, double weight) {
    return RowFactory.create(label, features, weight);
  }

  /** The rows in order. They are broadcast, or every task over them would carry its share. */
  static Dataset<Row> of(SparkSession spark, List<Row> rows, int partitions) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<Broadcast<List<Row>>> slices = new ArrayList<>();
    for (long p = 0; p < partitions; p++) {
      int from = (int) (rows.size() * p / partitions);
      int to = (int) (rows.size() * (p + 1) / partitions);
      slices.add(context.broadcast(new ArrayList<>(rows.subList(from, to))));
    }
    return spark.createDataFrame(
        context.parallelize(slices, partitions).flatMap(slice -> slice.value().iterator()), SCHEMA);
  }
}
