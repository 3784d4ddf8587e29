package org.polytron.internal.rows;

import java.util.IdentityHashMap;
import java.util.List;

/** The blocks of a data set, which all its views share, and the way from a row to its block. */
public final class Storage {
  private static final long CACHE_BYTES = 4 << 20;
  public final Block[] blocks;

  /** What {@link StoredRows#readSparse} takes from the values, so that they can be measured. */
  public final Origins origins;

  /** Whether only the columns that have an origin are sure to have kept all their digits. */
  final boolean lean;

  public final boolean hasMissing;
  final boolean labelled;

  /** Whether shuffled rows will mostly come from beyond the second-level cache. */
  public final boolean outgrowsCache;

  /** Each block's first row, and then the number of rows. */
  public final long[] firstRows;

  Storage(Block[] blocks, boolean hasMissing, boolean labelled, boolean lean) {
    this.blocks = blocks;
    this.lean = lean;
    this.hasMissing = hasMissing;
    this.labelled = labelled;
    this.firstRows = new long[this.blocks.length + 1];
    long bytes = 0;
    for (int b = 0; b < this.blocks.length; b++) {
      firstRows[b + 1] = firstRows[b] + this.blocks[b].form.rows();
      bytes += this.blocks[b].form.size();
    }
    this.outgrowsCache = bytes > CACHE_BYTES;
    this.origins = Origins.ofRows(this);
  }

  double value(long row, int column) {
    int block = blockOf(row);
    return blocks[block].value((int) (row - firstRows[block]), column);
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

  /** For each block, the class of each of its labels. Blocks that share labels share a map. */
  int[][] classMaps(Labels classes) {
    IdentityHashMap<Spellings, int[]> shared = new IdentityHashMap<>();
    int[][] maps = new int[blocks.length][];
    for (int b = 0; b < blocks.length; b++) {
      int[] map = shared.get(blocks[b].labels);
      if (map == null) {
        List<String> own = blocks[b].labels.texts();
        map = new int[own.size()];
        for (int k = 0; k < map.length; k++) {
          map[k] = classes.indexOf(own.get(k));
        }
        shared.put(blocks[b].labels, map);
      }
      maps[b] = map;
    }
    return maps;
  }
}
