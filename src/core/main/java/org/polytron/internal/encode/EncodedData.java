package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Chunks;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * A data set seen through an encoding: the source of a member's batches. Rows are encoded as they
 * are fetched, or once for all where they are {@link #cached}. Threads may share one.
 */
public final class EncodedData {
  private static final long MOST_CACHED_BYTES = 512 << 20;
  private static final int CHUNK = 256;

  private final ScaledData scaled;
  private final Encoding encoding;
  private final @Nullable RowCache cache;

  /** Each row's place in the cache; empty if there is none. */
  private final int[] places;

  public EncodedData(Dataset data, Encoding encoding) {
    this(data, encoding, null, new int[0]);
  }

  public EncodedData(Dataset data, Scaling scaling) {
    this(data, new Encoding(scaling));
  }

  private EncodedData(Dataset data, Encoding encoding, @Nullable RowCache cache, int[] places) {
    this.scaled = new ScaledData(data, encoding.scaling());
    this.encoding = encoding;
    this.cache = cache;
    this.places = places;
  }

  public Dataset data() {
    return scaled.data();
  }

  public Encoding encoding() {
    return encoding;
  }

  public Scaling scaling() {
    return encoding.scaling();
  }

  /** A view as {@link Dataset#select} gives it, which shares any cache. */
  public EncodedData select(long count, LongUnaryOperator rowAt) {
    int[] picked = new int[cache == null ? 0 : Math.toIntExact(count)];
    for (int first = 0; first < picked.length; first += CHUNK) {
      pick(rowAt, picked, first, Math.min(picked.length, first + CHUNK));
    }
    return new EncodedData(data().select(count, rowAt), encoding, cache, picked);
  }

  /**
   * The same rows, encoded once on so many threads if they then fit in a small part of the heap.
   */
  public EncodedData cached(int threads) {
    long room = Math.min(MOST_CACHED_BYTES, Runtime.getRuntime().maxMemory() / 8);
    Batch batch = new Batch(encoding, CHUNK);
    int probed = (int) Math.min(CHUNK, data().rows());
    load(batch, new Permutation(data().rows(), 0), 0, probed);
    double entries =
        batch.encoded() instanceof SparseRows x ? (double) x.start(probed) / probed : 0;
    RowCache all = RowCache.of(encoding, data().rows(), entries, room);
    if (all == null) {
      return this;
    }
    int rows = (int) data().rows();
    int[] where = new int[rows];
    AtomicBoolean whole = new AtomicBoolean(true);
    Chunks.forEach(
        rows,
        Chunks.USUAL_ROWS / 4,
        threads,
        (from, to) -> {
          Batch own = new Batch(encoding, CHUNK);
          for (int first = (int) from; first < to; first += CHUNK) {
            load(own, first, (int) Math.min(CHUNK, to - first));
            if (!all.add(own, first, where)) {
              whole.set(false);
            }
          }
        });
    return whole.get() ? new EncodedData(data(), encoding, all, where) : this;
  }

  /** Each input's mean, and the mean squared length of a row, both without the bias input. */
  public record Moments(double[] means, double squares) {}

  /** Measures a sample of at most so many rows. */
  public Moments moments(int most) {
    int inputs = encoding.inputs() - 1;
    int rows = (int) Math.min(data().rows(), most);
    double[] means = new double[inputs + 1];
    double squares = -1;
    Batch batch = new Batch(encoding, CHUNK);
    Permutation order = new Permutation(data().rows(), 0);
    for (int first = 0; first < rows; first += CHUNK) {
      load(batch, order, first, Math.min(CHUNK, rows - first));
      SparseRows x =
          batch.encoded() instanceof Matrix dense
              ? SparseRows.of(dense)
              : (SparseRows) batch.encoded();
      for (int p = 0; p < x.start(batch.size()); p++) {
        means[x.indices()[p]] += (double) x.values()[p] / rows;
        squares += (double) x.values()[p] * x.values()[p] / rows;
      }
    }
    return new Moments(Arrays.copyOf(means, inputs), squares);
  }

  /** Fills a batch with {@code count} consecutive rows. */
  public void load(Batch batch, long from, int count) {
    load(batch, LongUnaryOperator.identity(), from, count);
  }

  /** Fills a batch with the rows at {@code count} consecutive positions of an order. */
  public void load(Batch batch, LongUnaryOperator order, long from, int count) {
    if (cache == null) {
      scaled.load(batch, order, from, count);
      batch.encode();
      return;
    }
    batch.begin(scaling(), count);
    batch.number(order, from);
    for (int i = 0; i < count; i++) {
      batch.blockRows[i] = places[(int) batch.rows[i]];
    }
    cache.fetch(batch.blockRows, batch);
  }

  private void pick(LongUnaryOperator rowAt, int[] picked, int from, int to) {
    for (int i = from; i < to; i++) {
      picked[i] = places[(int) rowAt.applyAsLong(i)];
    }
  }
}
