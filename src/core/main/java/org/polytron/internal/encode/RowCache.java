package org.polytron.internal.encode;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * Encoded rows with their classes and weights, which threads may add side by side, and then fetch
 * by their places.
 */
sealed interface RowCache {
  /**
   * Room for so many rows of about so many entries, or for dense ones if that is 0; null if that
   * takes over so many bytes.
   */
  static @Nullable RowCache of(Encoding encoding, long rows, double entries, long mostBytes) {
    boolean packs = encoding.bins() != null && encoding.inputs() <= RowKernels.PACKED_COLUMNS;
    double bytes =
        packs ? 4 * entries : entries > 0 ? 8 * entries : 4 * Matrix.size(1, encoding.inputs());
    if ((bytes + 20) * rows > mostBytes) {
      return null;
    }
    // The rows that were measured may be shorter than the others.
    int allEntries = (int) (1.02 * entries * rows);
    if (packs) {
      return new Packed(allEntries + Packed.HEADER * (int) rows);
    }
    Inputs inputs =
        entries > 0
            ? new SparseRows(encoding.inputs())
            : Matrix.zeros((int) rows, encoding.inputs());
    if (inputs instanceof SparseRows sparse) {
      sparse.reserve(allEntries);
    }
    return new Plain(inputs, new int[(int) rows], new float[(int) rows]);
  }

  /**
   * Adds a batch of consecutive rows, and writes each one's place at its number. Returns false if
   * it cannot hold them.
   */
  boolean add(Batch batch, int firstRow, int[] places);

  /** Fills a batch that has been begun with the rows at these places. */
  void fetch(int[] places, Batch batch);

  /** Rows as a batch has them. Sparse ones go wherever the last ones ended. */
  record Plain(Inputs inputs, int[] classes, float[] weights) implements RowCache {
    @Override
    public boolean add(Batch batch, int firstRow, int[] places) {
      int first =
          inputs instanceof SparseRows all ? append((SparseRows) batch.encoded(), all) : firstRow;
      for (int i = 0; i < batch.size(); i++) {
        if (inputs instanceof Matrix all) {
          all.setRow(first + i, (Matrix) batch.encoded(), i);
        }
        classes[first + i] = batch.classes[i];
        weights[first + i] = batch.weights[i];
        places[firstRow + i] = first + i;
      }
      return true;
    }

    private synchronized int append(SparseRows more, SparseRows all) {
      int first = all.rows();
      int entries = more.start(more.rows());
      int start = all.reserve(entries);
      System.arraycopy(more.indices(), 0, all.indices(), start, entries);
      System.arraycopy(more.values(), 0, all.values(), start, entries);
      for (int row = 1; row <= more.rows(); row++) {
        all.endRow(start + more.start(row));
      }
      return first;
    }

    @Override
    public void fetch(int[] places, Batch batch) {
      for (int i = 0; i < batch.size(); i++) {
        batch.classes[i] = classes[places[i]];
        batch.weights[i] = weights[places[i]];
      }
      batch.encoded().setRows(inputs, places, batch.size());
    }
  }

  /**
   * Rows of bins, each as one record: its class and length, its weight, and then its {@link
   * RowKernels#pack packed} entries, at which its place is. In shuffled order, every further array
   * would cost another page and another cache miss.
   */
  final class Packed implements RowCache {
    private static final int HEADER = 2;
    private static final int LENGTH_BITS = 14;

    /** The rows whose cache misses overlap. */
    private static final int GROUP_ROWS = 128;

    private int[] records;
    private int size;

    private Packed(int expected) {
      this.records = new int[expected + Matrix.BLOCK];
    }

    @Override
    public boolean add(Batch batch, int firstRow, int[] places) {
      SparseRows x = (SparseRows) batch.encoded();
      int length = HEADER * batch.size() + x.start(batch.size());
      batch.ints = batch.ints.length < length ? new int[2 * length] : batch.ints;
      for (int i = 0; i < batch.size(); i++) {
        write(batch, x, i);
      }
      for (int i = 0, start = append(batch.ints, length); i < batch.size(); i++) {
        places[firstRow + i] = start + HEADER * (i + 1) + x.start(i);
      }
      return Matrix.isFinite(x.values(), 0, x.start(batch.size()));
    }

    private static void write(Batch batch, SparseRows x, int row) {
      int[] out = batch.ints;
      int from = x.start(row);
      int to = x.start(row + 1);
      int shift = HEADER * (row + 1);
      out[from + shift - 2] = batch.classes[row] << LENGTH_BITS | to - from;
      out[from + shift - 1] = Float.floatToRawIntBits(batch.weights[row]);
      for (int p = from; p != to; p++) {
        out[p + shift] = RowKernels.pack(x.indices()[p], x.values()[p]);
      }
    }

    private synchronized int append(int[] more, int length) {
      int start = size;
      size = Math.addExact(size, length);
      records =
          size + Matrix.BLOCK > records.length
              ? Arrays.copyOf(records, size + size / 4 + Matrix.BLOCK)
              : records;
      System.arraycopy(more, 0, records, start, length);
      return start;
    }

    @Override
    public void fetch(int[] places, Batch batch) {
      SparseRows x = (SparseRows) batch.encoded();
      x.clear();
      for (int first = 0; first < batch.size(); first += GROUP_ROWS) {
        int end = Math.min(batch.size(), first + GROUP_ROWS);
        readHeaders(places, first, end, batch);
        Kernels.fastest().rows().unpack(records, places, batch.blocks, first, end, x);
      }
    }

    /** Leaves the lengths in place of the batch's blocks. */
    private void readHeaders(int[] places, int from, int to, Batch batch) {
      int[] all = records;
      int sum = 0;
      for (int i = from; i < to; i++) {
        int header = all[places[i] - 2];
        batch.classes[i] = header >> LENGTH_BITS;
        batch.blocks[i] = header & (1 << LENGTH_BITS) - 1;
        batch.weights[i] = Float.intBitsToFloat(all[places[i] - 1]);
        sum += all[places[i] + Matrix.BLOCK - 1];
      }
      batch.touched = sum;
    }
  }
}
