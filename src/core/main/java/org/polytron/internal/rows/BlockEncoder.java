package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.polytron.kernel.SparseRows;

/** Collects rows until they fill a {@link Block}, then picks its form and encodes it. */
final class BlockEncoder {
  private static final int FULL_ENTRIES = 1 << 18;
  private static final int FULL_ROWS = 1 << 16;

  /** Rows with fewer non-zeros than this are smaller, and faster to fetch, as lists. */
  private static final double SPARSE_BELOW = 0.3;

  /** The rows so far. The caller begins one here, and {@link #endRow} finishes it. */
  final SparseRows staged = new SparseRows(Limits.MAX_FEATURES);

  private int[] headers = new int[64 * Block.HEADER_INTS];
  private int width;

  void endRow(int end, int label, float weight) {
    int at = staged.rows() * Block.HEADER_INTS;
    if (at + 2 * Block.HEADER_INTS > headers.length) {
      headers = Arrays.copyOf(headers, 2 * headers.length);
    }
    headers[at + 1] = label;
    headers[at + 2] = Float.floatToRawIntBits(weight);
    if (end > staged.start(staged.rows())) {
      width = Math.max(width, staged.indices()[end - 1] + 1);
    }
    staged.endRow(end);
  }

  boolean isFull() {
    return staged.rows() >= FULL_ROWS || staged.start(staged.rows()) >= FULL_ENTRIES;
  }

  /** Encodes the rows so far, hands them to the store, and starts afresh. */
  Block seal(Labels labels, BlockStore store) {
    int rows = staged.rows();
    int nonZeros = staged.start(rows);
    boolean sparse = nonZeros < SPARSE_BELOW * rows * width;
    int entries = sparse ? nonZeros : rows * width;
    Block.Form form =
        new Block.Form(rows, width, entries, sparse, areBytes(staged.values(), nonZeros));
    ByteBuffer buffer = ByteBuffer.allocate(form.size());
    Block block = new Block(form, labels, buffer);
    for (int row = 0; row <= rows; row++) {
      headers[row * Block.HEADER_INTS] = sparse ? staged.start(row) : row * width;
    }
    block.headers.put(0, headers, 0, (rows + 1) * Block.HEADER_INTS);
    float[] values = sparse || entries == nonZeros ? staged.values() : spread(entries);
    if (form.bytes()) {
      narrow(values, entries, buffer.array(), form.valuesAt());
    } else {
      block.floatValues.put(0, values, 0, entries);
    }
    if (sparse && form.shortIndices()) {
      block.shortIndices.put(0, narrow(staged.indices(), entries));
    } else if (sparse) {
      block.longIndices.put(0, staged.indices(), 0, entries);
    }
    staged.clear();
    width = 0;
    return new Block(form, labels, store.keep(buffer));
  }

  private float[] spread(int entries) {
    float[] dense = new float[entries];
    int[] indices = staged.indices();
    float[] values = staged.values();
    for (int row = 0; row < staged.rows(); row++) {
      for (int p = staged.start(row), end = staged.start(row + 1); p < end; p++) {
        dense[row * width + indices[p]] = values[p];
      }
    }
    return dense;
  }

  private static boolean areBytes(float[] values, int count) {
    for (int p = 0; p < count; p++) {
      if (((int) values[p] & 0xff) != values[p]) {
        return false;
      }
    }
    return true;
  }

  private static void narrow(float[] values, int count, byte[] out, int at) {
    for (int p = 0; p < count; p++) {
      out[at + p] = (byte) (int) values[p];
    }
  }

  private static char[] narrow(int[] indices, int count) {
    char[] chars = new char[count];
    for (int p = 0; p < count; p++) {
      chars[p] = (char) indices[p];
    }
    return chars;
  }
}
