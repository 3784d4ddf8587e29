package org.polytron.spark;

import java.io.Serial;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;

/**
 * Cached shards that always have their data. Spark may run a task away from its shard, and then
 * hands it a copy without any; such a task builds the shard again.
 */
final class LocalShardRdd extends RDD<Shard> {
  @Serial private static final long serialVersionUID = 1;

  private final RDD<Shard> cached;

  LocalShardRdd(RDD<Shard> cached) {
    super(cached, cached.elementClassTag());
    this.cached = cached;
  }

  @Override
  public Partition[] getPartitions() {
    return cached.partitions();
  }

  @Override
  public Iterator<Shard> compute(Partition partition, TaskContext task) {
    Shard shard = cached.iterator(partition, task).toList().head();
    return shard.hasData() ? Iterator.single(shard) : cached.compute(partition, task);
  }
}
