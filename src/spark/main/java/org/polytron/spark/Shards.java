package org.polytron.spark;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;

/**
 * The training rows, dealt evenly into partitions and cached on the executors. However the input
 * was sorted, each shard is like the whole; and a lost shard comes back with the same rows in the
 * same order.
 */
final class Shards implements AutoCloseable {
  private final JavaRDD<byte[]> rows;
  private final JavaRDD<Shard> cached;

  /** Deals rows of a label, a weight and a vector. Those of weight 0 are left out. */
  Shards(Dataset<Row> input, int partitions) {
    JavaRDD<byte[]> packed =
        input.toJavaRDD().map(PackedRow::of).filter(row -> row.weight() != 0).map(PackedRow::pack);
    // Unlike an RDD's repartition, this one sorts before it deals, so a retry deals the same.
    this.rows =
        input
            .sparkSession()
            .createDataset(packed.rdd(), Encoders.BINARY())
            .repartition(partitions)
            .sortWithinPartitions("value")
            .toJavaRDD();
    this.cached =
        rows.mapPartitions(own -> List.of(new Shard(own)).iterator())
            .setName("Polytron shards")
            .persist(StorageLevel.MEMORY_ONLY());
  }

  /** Each shard's {@link PackedRow packed rows}, read anew from the shuffle. */
  JavaRDD<byte[]> rows() {
    return rows;
  }

  /** One shard a partition. */
  JavaRDD<Shard> shards() {
    return new LocalShardRdd(cached.rdd()).toJavaRDD();
  }

  @Override
  public void close() {
    cached.unpersist(false);
  }
}
