package org.polytron.internal.rows;

import java.util.IdentityHashMap;
import java.util.List;

/** The blocks of a data set, which all its views share, and the way from a row to its block. */
public final class Storage {
  private static final long CACHE_BYTES = 4 << 20;
  public final Block[] blocks;
  public final Origins origins;
  public final boolean hasMissing;
  final boolean labelled;

  /** Whether shuffled rows will mostly come from beyond the second-level cache. */
  public final boolean outgrowsCache;

  /** Each block's first row, and then the number of rows. */
  public final long[] firstRows;

  Storage(List<Block> blocks, Origins origins, boolean hasMissing, boolean labelled) {
    this.blocks = blocks.toArray(new Block[0]);
    this.origins = origins;
    this.hasMissing = hasMissing;
    this.labelled = labelled;
    this.firstRows = new long[this.blocks.length + 1];
    long bytes = 0;
    for (int b = 0; b < this.blocks.length; b++) {
      firstRows[b + 1] = firstRows[b] + this.blocks[b].form.rows();
      bytes += this.blocks[b].form.size();
    }
    this.outgrowsCache = bytes > CACHE_BYTES;
  }

  long rows() {
    return firstRows[blocks.length];
  }

  /** A binary search with no branch to mispredict: rows are asked for in shuffled order. */
  public int blockOf(long row) {
    int first = 0;
    for (int span = blocks.length; span > 1; span -= span >>> 1) {
      int half = span >>> 1;
      first += half & (int) ((firstRows[first + half] - row - 1) >> 63);
    }
    return first;
  }

  /** For each block, the class that each of its labels has in a numbering that knows them all. */
  int[][] classMaps(Labels classes) {
    IdentityHashMap<Labels, int[]> shared = new IdentityHashMap<>();
    int[][] maps = new int[blocks.length][];
    for (int b = 0; b < blocks.length; b++) {
      maps[b] =
          shared.computeIfAbsent(
              blocks[b].labels, local -> local.names().stream().mapToInt(classes::add).toArray());
    }
    return maps;
  }
}
