package org.polytron.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;

/** One partition's rows in Polytron's compact form. They stay in the JVM that built them. */
final class Shard implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** An executor holds many shards. What one has beyond this goes to a memory-mapped file. */
  private static final long HEAP_BYTES = 64 << 20;

  final Census census = new Census();
  private final transient @Nullable Dataset data;

  Shard(Iterator<byte[]> rows) {
    RowsBuilder builder = new RowsBuilder(HEAP_BYTES).lean();
    while (rows.hasNext()) {
      PackedRow row = PackedRow.unpack(rows.next());
      census.add(row);
      row.addTo(builder, 1);
    }
    this.data = builder.build(new Schema.Plain(census.features));
  }

  /** False in a copy that came from another executor's cache. */
  boolean hasData() {
    return data != null;
  }

  Dataset data() {
    return Objects.requireNonNull(data);
  }
}
