package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a data set's blocks on the heap up to a budget, and the rest in a file, which is mapped
 * once all of it has been written.
 */
final class BlockStore {
  /** Mapping many blocks at once stays far below the system's limit on mappings. */
  private static final int REGION = 1 << 28;

  private final List<Long> regionStarts = new ArrayList<>(List.of(0L));
  private final List<ByteBuffer> regions = new ArrayList<>();
  private long heapBudget;
  private @Nullable CacheFile file;

  BlockStore(long heapBudget) {
    this.heapBudget = heapBudget;
  }

  /** Some bytes on the heap, or else their place in the file. */
  record Kept(@Nullable ByteBuffer heap, int region, int at, int size) {}

  /** Bytes that have been kept, once the store is closed. */
  ByteBuffer bytes(Kept kept) {
    return kept.heap() != null
        ? kept.heap()
        : regions.get(kept.region()).slice(kept.at(), kept.size());
  }

  synchronized Kept keep(ByteBuffer block) {
    int size = block.capacity();
    if (size <= heapBudget || size == 0) {
      heapBudget -= size;
      return new Kept(block, 0, 0, size);
    }
    file = file == null ? new CacheFile() : file;
    long at = (file.size() + 63) & -64;
    if (at + size - regionStarts.getLast() > REGION) {
      regionStarts.add(at);
    }
    file.write(block, at);
    int region = regionStarts.size() - 1;
    return new Kept(null, region, (int) (at - regionStarts.get(region)), size);
  }

  /** Maps the file and releases it. The mappings stay valid while their blocks are in use. */
  synchronized void close() {
    if (file == null) {
      return;
    }
    try (CacheFile written = file) {
      regionStarts.add(written.size());
      for (int r = 0; r + 1 < regionStarts.size(); r++) {
        regions.add(written.map(regionStarts.get(r), regionStarts.get(r + 1)));
      }
    }
  }
}
