package org.polytron.spark;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;

/**
 * The training rows, dealt evenly into partitions and cached on the executors. However the input
 * was sorted, each shard is like the whole; and a lost shard comes back with the same rows in the
 * same order.
 */
final class Shards implements AutoCloseable {
  private final JavaRDD<byte[]> rows;
  private final JavaRDD<Shard> cached;
  private @Nullable List<Census> censuses;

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

  /** Each shard's counts. The first call builds the shards. */
  List<Census> censuses() {
    censuses = censuses != null ? censuses : shards().map(shard -> shard.census).collect();
    return censuses;
  }

  /** Their sum. Data without rows is refused. */
  Census total() {
    Census total = new Census();
    censuses().forEach(total::add);
    if (total.rows == 0) {
      throw new InvalidDataException("the data has no rows with a weight above 0");
    }
    return total;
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
