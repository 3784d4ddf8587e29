package org.polytron.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;

/**
 * The only rows that reach the driver: a bounded sample that holds every class. Its weights give
 * each class the share of the total weight that it has in the whole data.
 */
final class StratifiedSample {
  private static final int MAX_ROWS = 50_000;
  private static final long MAX_NON_ZEROS = 1 << 22;

  /** The rows that a rare class gets, if it has them and the bound leaves room. */
  private static final int RARE_ROWS = 64;

  private StratifiedSample() {}

  static Dataset draw(Shards shards, List<Census> censuses, Census total) {
    long size = Math.min(MAX_ROWS, MAX_NON_ZEROS / (1 + total.nonZeros / total.rows));
    long floor = Math.clamp(size / total.classes(), 1, RARE_ROWS);
    int[][] quotas = new int[censuses.size()][total.classes()];
    for (int label = 0; label < total.classes(); label++) {
      long rows = total.rowsOf(label);
      long wanted = Math.min(rows, Math.max(floor, size * rows / total.rows));
      long before = 0;
      for (int shard = 0; before < rows; shard++) {
        long after = before + censuses.get(shard).rowsOf(label);
        quotas[shard][label] = (int) (wanted * after / rows - wanted * before / rows);
        before = after;
      }
    }
    Broadcast<int[][]> shared =
        JavaSparkContext.fromSparkContext(shards.rows().context()).broadcast(quotas);
    try {
      return reweigh(
          shards
              .rows()
              .mapPartitionsWithIndex((i, rows) -> first(shared.value()[i], rows), false)
              .collect(),
          total);
    } finally {
      shared.destroy(false);
    }
  }

  /** A shard's rows are in random order, so the first of each class are a sample of it. */
  private static Iterator<byte[]> first(int[] quotas, Iterator<byte[]> rows) {
    int[] open = quotas.clone();
    int wanted = Arrays.stream(open).sum();
    List<byte[]> picked = new ArrayList<>();
    while (picked.size() < wanted && rows.hasNext()) {
      byte[] row = rows.next();
      int label = PackedRow.unpack(row).label();
      if (open[label] > 0) {
        open[label]--;
        picked.add(row);
      }
    }
    return picked.iterator();
  }

  private static Dataset reweigh(List<byte[]> packed, Census total) {
    List<PackedRow> rows = packed.stream().map(PackedRow::unpack).toList();
    Census sample = new Census();
    rows.forEach(sample::add);
    double share = (double) sample.rows / total.rows;
    RowsBuilder builder = new RowsBuilder();
    for (PackedRow row : rows) {
      row.addTo(builder, share * total.weightOf(row.label()) / sample.weightOf(row.label()));
    }
    return builder.build(new Schema.Plain(total.features));
  }
}
