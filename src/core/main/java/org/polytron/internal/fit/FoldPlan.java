package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.polytron.data.Dataset;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Chunks;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.SparseRows;

/**
 * Which rows each fold holds out. Units are shuffled and dealt out class by class, where a unit is
 * a group, or else a row with its copies. A class's only unit is never held out, since no model
 * could then get it right. The deal follows the rows' content and the seed, and not their order.
 */
public final class FoldPlan {
  /** A row recurs by its nature, and not as a copy, if chance alone would bring it this often. */
  private static final int NATURAL = 5;

  private final StoredRows data;
  private final long seed;
  private final SparseRows buffer;
  private final Block.Scratch scratch = new Block.Scratch();
  private final int threads;
  private final long[][] held;

  /**
   * Deals into so many folds, or fewer if the units are fewer, and keeps the first {@code kept}.
   * Only {@code pool} rows are dealt, which bounds the memory; a held unit's other rows then follow
   * it.
   */
  public FoldPlan(Dataset rows, int folds, int kept, int pool, long seed, int threads) {
    this.threads = threads;
    this.data = StoredRows.of(rows);
    this.seed = seed;
    this.buffer = new SparseRows(data.features());
    int size = (int) Math.min(pool, data.rows());
    LongUnaryOperator rowAt =
        size == data.rows() ? LongUnaryOperator.identity() : new Permutation(data.rows(), seed);
    // A sorted entry is the upper bits of a row's key, and below them its place in the pool.
    long low = Long.highestOneBit(size) * 2 - 1;
    long[] entries = new long[size];
    Chunks.forEach(
        size,
        Chunks.USUAL_ROWS,
        threads,
        (from, to) -> {
          Keys own = new Keys();
          for (int i = (int) from; i < to; i++) {
            entries[i] = own.of(rowAt.applyAsLong(i)) & ~low | i;
          }
        });
    long[] keys = sorted(entries);
    int[] classes = new int[size];
    Chunks.forEach(
        size,
        Chunks.USUAL_ROWS,
        threads,
        (from, to) -> {
          for (int i = (int) from; i < to; i++) {
            entries[i] = rowAt.applyAsLong(keys[i] & low);
            keys[i] &= ~low;
            classes[i] = data.classOf(entries[i]);
          }
        });
    boolean[] single = data.hasGroups() ? new boolean[size] : findNatural(keys, entries);
    int wanted = (int) Math.max(Math.min(folds, 2L * kept), (double) folds * size / data.rows());
    int[] foldOf = deal(keys, classes, single, wanted);
    int dealt = 0;
    for (int fold : foldOf) {
      dealt = Math.max(dealt, fold + 1);
    }
    this.held = collect(Math.min(kept, dealt), foldOf, keys, entries, single, low);
  }

  /** Hashes rows, or their groups, on one thread. */
  private final class Keys {
    private final SparseRows row = new SparseRows(data.features());
    private final Block.Scratch room = new Block.Scratch();

    long of(long number) {
      Team.checkInterrupt();
      if (data.hasGroups()) {
        return Seeds.derive(seed, data.groupOf(number));
      }
      long key = seed;
      for (int p = 0, count = data.readSparse(number, row, room); p < count; p++) {
        key = (key ^ key >>> 29) * 0x9e3779b97f4a7c15L + entry(row, p);
      }
      return Seeds.derive(key, 0);
    }
  }

  /**
   * Hashes are spread evenly, so their leading bits put them nearly in order, and leave short runs
   * to sort.
   */
  private long[] sorted(long[] hashes) {
    int shift =
        Integer.SIZE + Math.min(Integer.SIZE - 1, Integer.numberOfLeadingZeros(hashes.length) + 3);
    int[] ends = new int[1 << Long.SIZE - shift];
    for (long hash : hashes) {
      ends[(int) ((hash ^ Long.MIN_VALUE) >>> shift)]++;
    }
    for (int run = 0, start = 0; run < ends.length; run++) {
      int count = ends[run];
      ends[run] = start;
      start += count;
    }
    long[] sorted = new long[hashes.length];
    for (long hash : hashes) {
      sorted[ends[(int) ((hash ^ Long.MIN_VALUE) >>> shift)]++] = hash;
    }
    Chunks.forEach(
        ends.length,
        Chunks.USUAL_ROWS / 8,
        threads,
        (from, to) -> {
          for (int run = (int) from; run < to; run++) {
            Arrays.sort(sorted, run == 0 ? 0 : ends[run - 1], ends[run]);
          }
        });
    return sorted;
  }

  private static long entry(SparseRows buffer, int p) {
    return (long) buffer.indices()[p] << 32
        | Integer.toUnsignedLong(Float.floatToRawIntBits(buffer.values()[p]));
  }

  /**
   * Marks the rows that are dealt one by one though they recur, because new data will bring them
   * again: a table of two categories has only a few different rows. They are those that are over 1%
   * of the data, or whose values are so common that they would often meet by chance.
   */
  private boolean[] findNatural(long[] keys, long[] rows) {
    List<int[]> runs = new ArrayList<>();
    Map<Long, int[]> counts = new HashMap<>();
    for (int from = 0, to; from < keys.length; from = to) {
      to = runEnd(keys, from);
      if (to - from >= NATURAL) {
        runs.add(new int[] {from, to});
        for (int p = data.readSparse(rows[from], buffer, scratch) - 1; p >= 0; p--) {
          counts.putIfAbsent(entry(buffer, p), new int[1]);
        }
      }
    }
    for (int from = 0, to; !counts.isEmpty() && from < keys.length; from = to) {
      to = runEnd(keys, from);
      for (int p = data.readSparse(rows[from], buffer, scratch) - 1; p >= 0; p--) {
        int[] count = counts.get(entry(buffer, p));
        if (count != null) {
          count[0] += to - from;
        }
      }
    }
    boolean[] single = new boolean[keys.length];
    for (int[] run : runs) {
      double byChance = keys.length;
      for (int p = data.readSparse(rows[run[0]], buffer, scratch) - 1; p >= 0; p--) {
        byChance *= (double) Objects.requireNonNull(counts.get(entry(buffer, p)))[0] / keys.length;
      }
      Arrays.fill(
          single, run[0], run[1], byChance >= NATURAL || run[1] - run[0] > keys.length / 100);
    }
    return single;
  }

  private static int runEnd(long[] keys, int from) {
    int to = from + 1;
    while (to < keys.length && keys[to] == keys[from]) {
      to++;
    }
    return to;
  }

  /** Each entry's fold, or -1. A unit has the class of its first row. */
  private int[] deal(long[] keys, int[] classes, boolean[] single, int folds) {
    int[] foldOf = new int[keys.length];
    int[] units = new int[data.labels().size()];
    for (int from = 0; from < keys.length; from = single[from] ? from + 1 : runEnd(keys, from)) {
      foldOf[from] = classes[from];
      units[foldOf[from]]++;
    }
    int[] next = new int[units.length];
    for (int k = 1; k < units.length; k++) {
      next[k] = next[k - 1] + (units[k - 1] > 1 ? units[k - 1] : 0);
    }
    for (int from = 0, to; from < keys.length; from = to) {
      to = single[from] ? from + 1 : runEnd(keys, from);
      int k = foldOf[from];
      Arrays.fill(foldOf, from, to, units[k] > 1 ? next[k]++ % folds : -1);
    }
    return foldOf;
  }

  private long[][] collect(
      int count, int[] foldOf, long[] keys, long[] rows, boolean[] single, long low) {
    LongStream.Builder[] folds = new LongStream.Builder[count];
    Arrays.setAll(folds, fold -> LongStream.builder());
    boolean sampled = keys.length < data.rows();
    // The leading bits of the held keys spare most rows a search.
    BitSet wanted = new BitSet();
    for (int i = 0; i < keys.length; i++) {
      boolean isHeld = foldOf[i] >= 0 && foldOf[i] < count;
      if (isHeld && (single[i] || !sampled)) {
        folds[foldOf[i]].add(rows[i]);
      } else if (isHeld) {
        wanted.set(leadingBits(keys[i]));
      }
    }
    Chunks.forEach(
        sampled ? data.rows() : 0,
        Chunks.USUAL_ROWS,
        threads,
        (from, to) -> {
          Keys own = new Keys();
          for (long row = from; row < to; row++) {
            long key = own.of(row) & ~low;
            int i = wanted.get(leadingBits(key)) ? Arrays.binarySearch(keys, key) : -1;
            if (i >= 0 && foldOf[i] >= 0 && foldOf[i] < count && !single[i]) {
              synchronized (folds) {
                folds[foldOf[i]].add(row);
              }
            }
          }
        });
    long[][] sorted = new long[count][];
    for (int fold = 0; fold < count; fold++) {
      sorted[fold] = folds[fold].build().toArray();
      Arrays.sort(sorted[fold]);
    }
    return sorted;
  }

  private static int leadingBits(long key) {
    return (int) (key >>> 44);
  }

  /** The folds that were kept. None of them is empty. */
  public int count() {
    return held.length;
  }

  /** The number of rows in a fold. */
  public int size(int fold) {
    return held[fold].length;
  }

  /** The rows of a fold, by their place in it. */
  public LongUnaryOperator heldRows(int fold) {
    long[] rows = held[fold];
    return i -> rows[(int) i];
  }

  /**
   * All other rows, likewise. A held row below their number gives its place to one from the end.
   */
  public LongUnaryOperator otherRows(int fold) {
    long[] rows = held[fold];
    long others = data.rows() - rows.length;
    long[] marks = new long[(int) (data.rows() / Long.SIZE + 1)];
    for (long row : rows) {
      marks[(int) (row / Long.SIZE)] |= 1L << row;
    }
    int[] before = new int[marks.length];
    for (int word = 1; word < marks.length; word++) {
      before[word] = before[word - 1] + Long.bitCount(marks[word - 1]);
    }
    long[] spares = new long[rows.length];
    int spare = 0;
    for (long row = others; row < data.rows(); row++) {
      spares[spare] = row;
      spare += (int) (~marks[(int) (row / Long.SIZE)] >>> row & 1);
      if (spare == spares.length) {
        break;
      }
    }
    return i -> {
      int word = (int) (i / Long.SIZE);
      return (marks[word] >>> i & 1) == 0
          ? i
          : spares[before[word] + Long.bitCount(marks[word] & (1L << i) - 1)];
    };
  }
}
