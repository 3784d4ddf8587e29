package org.polytron.internal.encode;

import java.util.function.LongUnaryOperator;
import org.polytron.data.Dataset;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.Storage;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * A data set seen through a scaling: the source of the batches that trainers and models work on.
 * Rows are scaled as they are fetched, so no scaled copy exists. Threads may share one.
 */
public final class ScaledData {
  /** The rows whose cache lines and pages are all still at hand after a stage. */
  private static final int GROUP_ROWS = 128;

  private final StoredRows data;
  private final Scaler scaler;

  /** Features past the scaling's are ignored, and those that the data lacks are zero. */
  public ScaledData(Dataset data, Scaling scaling) {
    this.data = StoredRows.of(data);
    this.scaler = new Scaler(scaling);
  }

  public Dataset data() {
    return data;
  }

  public Scaling scaling() {
    return scaler.scaling;
  }

  /** Fills a batch with {@code count} consecutive rows. */
  public void load(Batch batch, long from, int count) {
    load(batch, LongUnaryOperator.identity(), from, count);
  }

  /** Fills a batch with the rows at {@code count} consecutive positions of an order. */
  public void load(Batch batch, LongUnaryOperator order, long from, int count) {
    batch.begin(scaler.scaling, count);
    batch.number(order, from);
    // Each stage is a short loop over a group of rows, so that their cache misses overlap.
    for (int first = 0; first < count; first += GROUP_ROWS) {
      int end = Math.min(count, first + GROUP_ROWS);
      locate(batch, first, end);
      readHeaders(batch, first, end);
      if (data.storage.outgrowsCache) {
        touch(batch, first, end);
      }
      if (batch.inputs() instanceof Matrix x) {
        loadDense(batch, x, first, end);
      } else {
        loadSparse(batch, (SparseRows) batch.inputs(), first, end);
      }
    }
  }

  private void locate(Batch batch, int from, int to) {
    Storage storage = data.storage;
    for (int i = from; i < to; i++) {
      long stored = data.stored(batch.rows[i]);
      batch.blocks[i] = storage.blockOf(stored);
      batch.blockRows[i] = (int) (stored - storage.firstRows[batch.blocks[i]]);
    }
  }

  private void readHeaders(Batch batch, int from, int to) {
    for (int i = from; i < to; i++) {
      batch.classes[i] = data.classOf(batch.blocks[i], batch.blockRows[i]);
      batch.weights[i] = data.weightOf(batch.rows[i], batch.blocks[i], batch.blockRows[i]);
    }
  }

  private void touch(Batch batch, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += data.storage.blocks[batch.blocks[i]].touch(batch.blockRows[i]);
    }
    batch.touched = sum;
  }

  private void loadDense(Batch batch, Matrix x, int from, int to) {
    Block[] blocks = data.storage.blocks;
    for (int i = from; i < to; i++) {
      blocks[batch.blocks[i]].readDense(
          batch.blockRows[i], x.array(), x.offset(i), x.columns() - 1, batch.scratch);
    }
    for (int i = from; i < to && scaler.origins.size() > 0; i++) {
      scaler.origins.subtract(exact(batch, i), x.array(), x.offset(i));
    }
    for (int i = from; i < to; i++) {
      scaler.finish(x, i, data.storage.hasMissing);
    }
  }

  private void loadSparse(Batch batch, SparseRows x, int from, int to) {
    Block[] blocks = data.storage.blocks;
    for (int i = from; i < to; i++) {
      int end =
          blocks[batch.blocks[i]].readSparse(
              batch.blockRows[i], x, x.columns() - 1, scaler.extraEntries(), batch.scratch);
      end = scaler.origins.size() == 0 ? end : scaler.origins.subtract(exact(batch, i), x, end);
      scaler.finish(x, end, data.storage.hasMissing);
    }
  }

  private double[] exact(Batch batch, int i) {
    return data.storage.blocks[batch.blocks[i]].exact(
        batch.blockRows[i], scaler.origins, batch.scratch);
  }
}
