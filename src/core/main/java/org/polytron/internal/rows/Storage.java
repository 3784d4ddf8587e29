package org.polytron.internal.rows;

import java.util.IdentityHashMap;
import java.util.List;

/** The blocks of a data set, which all its views share, and the way from a row to its block. */
public final class Storage {
  private static final long CACHE_BYTES = 4 << 20;
  private static final int SPANS_A_BLOCK = 64;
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

  /** Whether any row has another weight than 1. */
  final boolean weighted;

  /**
   * For each span of rows, the block that its first row is in. A block has many spans, as a rule.
   */
  private final int[] spanBlocks;

  private final int spanBits;

  Storage(Block[] blocks, boolean hasMissing, boolean labelled, boolean weighted, boolean lean) {
    this.weighted = weighted;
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
    this.spanBits =
        Long.SIZE - Long.numberOfLeadingZeros(rows() / (SPANS_A_BLOCK * (blocks.length + 1L)));
    this.spanBlocks = new int[(int) (rows() >> spanBits) + 1];
    for (int span = 0, b = 0; span < spanBlocks.length; span++) {
      while (b + 1 < blocks.length && firstRows[b + 1] <= (long) span << spanBits) {
        b++;
      }
      spanBlocks[span] = b;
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

  /** Rows are asked for in shuffled order, so a search would cost more than reading one. */
  public int blockOf(long row) {
    int block = spanBlocks[(int) (row >> spanBits)];
    while (firstRows[block + 1] <= row) {
      block++;
    }
    return block;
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
