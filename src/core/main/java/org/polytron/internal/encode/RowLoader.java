package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Origins;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * Scales rows that a caller holds in arrays into a batch, as {@link ScaledData} does stored ones.
 */
public final class RowLoader {
  private final Scaler scaler;
  private final Origins origins;
  private final int features;

  /** A loader, which threads may share. */
  public RowLoader(Scaling scaling) {
    this.features = scaling.features();
    this.scaler = new Scaler(scaling);
    this.origins = scaler.origins;
  }

  /** Fills the batch with one dense row. */
  public void load(Batch batch, float[] row) {
    batch.begin(scaler.scaling, 1);
    put(batch, 0, row);
  }

  /** Fills the batch with {@code count} consecutive dense rows. */
  public void load(Batch batch, float[][] rows, int from, int count) {
    batch.begin(scaler.scaling, count);
    for (int i = 0; i < count; i++) {
      put(batch, i, rows[from + i]);
    }
  }

  /** Fills the batch with one dense row. */
  public void load(Batch batch, double[] row) {
    checkLength(row.length);
    batch.begin(scaler.scaling, 1);
    int at = beginRow(batch, 0);
    float[] values = values(batch);
    for (int j = 0; j < features; j++) {
      values[at + j] = (float) row[j];
    }
    double[] exact = batch.scratch.exact(origins);
    for (int o = 0; o < origins.size(); o++) {
      exact[o] = row[origins.columns()[o]];
    }
    origins.subtract(exact, values, at);
    finishDense(batch, 0, at);
  }

  /** Fills the batch with one sparse row. Its indices ascend from 0; unknown ones are ignored. */
  public void load(Batch batch, int[] indices, float[] values) {
    int known = checkSparse(indices, values);
    batch.doubles = batch.doubles.length < known ? new double[2 * known] : batch.doubles;
    for (int p = 0; p < known; p++) {
      batch.doubles[p] = values[p];
    }
    load(batch, indices, batch.doubles, known);
  }

  /** The same for so many entries, all of which are known and in order. */
  public void load(Batch batch, int[] indices, double[] values, int known) {
    batch.begin(scaler.scaling, 1);
    double[] exact = batch.scratch.exact(origins);
    for (int o = 0; o < origins.size(); o++) {
      int p = Arrays.binarySearch(indices, 0, known, origins.columns()[o]);
      exact[o] = p < 0 ? 0 : values[p];
    }
    if (batch.inputs() instanceof SparseRows x) {
      int at = x.reserve(known + scaler.extraEntries());
      int end = at;
      for (int p = 0; p < known; p++) {
        x.indices()[end] = indices[p];
        x.values()[end] = (float) values[p];
        end += x.values()[end] == 0 ? 0 : 1;
      }
      end = origins.subtract(exact, x, end);
      scaler.finish(x, end, hasNonFinite(x.values(), at, end));
      return;
    }
    int at = beginRow(batch, 0);
    float[] dense = values(batch);
    Arrays.fill(dense, at, at + features, 0f);
    for (int p = 0; p < known; p++) {
      dense[at + indices[p]] = (float) values[p];
    }
    origins.subtract(exact, dense, at);
    finishDense(batch, 0, at);
  }

  private void put(Batch batch, int i, float[] row) {
    checkLength(row.length);
    int at = beginRow(batch, i);
    System.arraycopy(row, 0, values(batch), at, features);
    finishFloats(batch, i, at);
  }

  /** Where row i's dense values go in {@link #values}. */
  private int beginRow(Batch batch, int i) {
    return batch.inputs() instanceof SparseRows x
        ? x.reserve(features + scaler.extraEntries())
        : ((Matrix) batch.inputs()).offset(i);
  }

  private static float[] values(Batch batch) {
    return batch.inputs() instanceof SparseRows x ? x.values() : ((Matrix) batch.inputs()).array();
  }

  private void finishFloats(Batch batch, int i, int at) {
    float[] values = values(batch);
    double[] exact = batch.scratch.exact(origins);
    for (int o = 0; o < origins.size(); o++) {
      exact[o] = values[at + origins.columns()[o]];
    }
    origins.subtract(exact, values, at);
    finishDense(batch, i, at);
  }

  private void finishDense(Batch batch, int i, int at) {
    if (batch.inputs() instanceof SparseRows x) {
      int end = x.putNonZeros(at, x.values(), at, features);
      scaler.finish(x, end, hasNonFinite(x.values(), at, end));
    } else {
      scaler.finish((Matrix) batch.inputs(), i, hasNonFinite(values(batch), at, at + features));
    }
  }

  private static boolean hasNonFinite(float[] values, int from, int to) {
    return !Matrix.isFinite(values, from, to);
  }

  private void checkLength(int length) {
    if (length != features) {
      throw new InvalidDataException("row: expected " + features + " features, found " + length);
    }
  }

  /** Returns the number of entries whose features are known. */
  private int checkSparse(int[] indices, float[] values) {
    if (indices.length != values.length) {
      throw new InvalidDataException(
          "values: expected one for each of "
              + indices.length
              + " indices, found "
              + values.length);
    }
    int known = 0;
    for (int p = 0, previous = -1; p < indices.length; previous = indices[p++]) {
      RowsBuilder.checkAscends(previous, indices[p]);
      known += indices[p] < features ? 1 : 0;
    }
    return known;
  }
}
