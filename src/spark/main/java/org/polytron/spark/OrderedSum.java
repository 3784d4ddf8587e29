package org.polytron.spark;

import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Adds arrays up a tree, in the order of their partitions. Spark's own tree aggregation adds them
 * as they arrive, so its rounding depends on timing.
 */
final class OrderedSum {
  private static final int MAX_FAN_IN = 16;

  /** The most that the driver or one task takes in, unless two arrays are larger. */
  private static final long MAX_BYTES = 256 << 20;

  private OrderedSum() {}

  /** The sum of one array a partition, each of about {@code length} floats or empty. */
  static float[] of(JavaRDD<float[]> arrays, long length) {
    int fanIn = Math.clamp(MAX_BYTES / Float.BYTES / length, 2, MAX_FAN_IN);
    JavaPairRDD<Integer, float[]> level = numbered(arrays);
    while (level.getNumPartitions() > fanIn) {
      level =
          numbered(
              level
                  .mapToPair(term -> new Tuple2<>(term._1() / fanIn, term))
                  .groupByKey(new HashPartitioner(Math.ceilDiv(level.getNumPartitions(), fanIn)))
                  .map(group -> add(group._2())));
    }
    return add(level.collect());
  }

  private static JavaPairRDD<Integer, float[]> numbered(JavaRDD<float[]> arrays) {
    return arrays.mapToPair(array -> new Tuple2<>(TaskContext.getPartitionId(), array));
  }

  private static float[] add(Iterable<Tuple2<Integer, float[]>> terms) {
    Map<Integer, float[]> ordered = new TreeMap<>();
    terms.forEach(term -> ordered.put(term._1(), term._2()));
    float[] sum =
        new float[ordered.values().stream().mapToInt(term -> term.length).max().orElse(0)];
    for (float[] term : ordered.values()) {
      for (int i = 0; i < term.length; i++) {
        sum[i] += term[i];
      }
    }
    return sum;
  }
}
