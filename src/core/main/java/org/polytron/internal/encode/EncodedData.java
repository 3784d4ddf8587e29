package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * A data set seen through an encoding: the source of a member's batches. Rows are encoded as they
 * are fetched, or once for all where they are {@link #cached}. Threads may share one.
 */
public final class EncodedData {
  private static final long MOST_CACHED_BYTES = 512 << 20;
  private static final int CHUNK = 256;

  /** Every row of some data, encoded. */
  private record Cache(Inputs inputs, int[] classes, float[] weights) {}

  private final ScaledData scaled;
  private final Encoding encoding;
  private final @Nullable Cache cache;

  /** Each row's place in the cache; empty if there is none. */
  private final int[] places;

  public EncodedData(Dataset data, Encoding encoding) {
    this(data, encoding, null, new int[0]);
  }

  public EncodedData(Dataset data, Scaling scaling) {
    this(data, new Encoding(scaling));
  }

  private EncodedData(Dataset data, Encoding encoding, @Nullable Cache cache, int[] places) {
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
    for (int i = 0; i < picked.length; i++) {
      picked[i] = places[(int) rowAt.applyAsLong(i)];
    }
    return new EncodedData(data().select(count, rowAt), encoding, cache, picked);
  }

  /** The same rows, encoded once if they then fit in a small part of the heap. */
  public EncodedData cached() {
    long room = Math.min(MOST_CACHED_BYTES, Runtime.getRuntime().maxMemory() / 8);
    Batch batch = new Batch(encoding, CHUNK);
    int probed = (int) Math.min(CHUNK, data().rows());
    load(batch, new Permutation(data().rows(), 0), 0, probed);
    double entries =
        batch.encoded() instanceof SparseRows x ? (double) x.start(probed) / probed : 0;
    double bytes = entries > 0 ? 8 * entries : 4 * Matrix.size(1, encoding.inputs());
    if ((bytes + 20) * data().rows() > room) {
      return this;
    }
    int rows = (int) data().rows();
    Cache all =
        new Cache(
            entries > 0 ? new SparseRows(encoding.inputs()) : Matrix.zeros(rows, encoding.inputs()),
            new int[rows],
            new float[rows]);
    if (all.inputs instanceof SparseRows sparse) {
      sparse.reserve((int) (entries * rows));
    }
    for (int first = 0; first < rows; first += CHUNK) {
      Team.checkInterrupt();
      load(batch, first, Math.min(CHUNK, rows - first));
      System.arraycopy(batch.classes, 0, all.classes, first, batch.size());
      System.arraycopy(batch.weights, 0, all.weights, first, batch.size());
      for (int i = 0; i < batch.size(); i++) {
        copy(batch.encoded(), i, all.inputs, first + i);
      }
    }
    return new EncodedData(data(), encoding, all, IntStream.range(0, rows).toArray());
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
      int place = places[(int) batch.rows[i]];
      batch.blockRows[i] = place;
      batch.classes[i] = cache.classes[place];
      batch.weights[i] = cache.weights[place];
    }
    batch.encoded().setRows(cache.inputs, batch.blockRows, count);
  }

  /** Copies a row to inputs of the same kind. Sparse ones take it as their next. */
  private static void copy(Inputs from, int row, Inputs to, int toRow) {
    if (from instanceof SparseRows source && to instanceof SparseRows target) {
      int start = source.start(row);
      int count = source.start(row + 1) - start;
      int at = target.reserve(count);
      System.arraycopy(source.indices(), start, target.indices(), at, count);
      System.arraycopy(source.values(), start, target.values(), at, count);
      target.endRow(at + count);
    } else {
      ((Matrix) to).setRow(toRow, (Matrix) from, row);
    }
  }
}
