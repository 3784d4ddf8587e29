package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.polytron.kernel.SparseRows;

/** Collects rows until they fill a {@link Block}, then picks its form and encodes it. */
final class BlockEncoder {
  private static final int FULL_ENTRIES = 1 << 18;
  private static final int FULL_ROWS = 1 << 16;

  /** Rows with fewer non-zeros than this are smaller, and faster to fetch, as lists. */
  private static final double SPARSE_BELOW = 0.3;

  /** Values this close to each other, relative to their size, may come to need an origin. */
  private static final double CLOSE = 1.0 / 256;

  private static final int PROBES = 32;
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final SparseRows staged = new SparseRows(Limits.MAX_FEATURES);

  /** The staged values before they were rounded. */
  private double[] exact = new double[0];

  private int[] headers = new int[64 * Block.HEADER_INTS];
  private long[] groups = new long[0];
  private int width;

  /** Stages the non-zeros of a row. */
  void add(int[] indices, double[] values, int count, int label, float weight) {
    int start = staged.reserve(count);
    if (exact.length < start + count) {
      exact = Arrays.copyOf(exact, staged.values().length);
    }
    int end = put(indices, values, count, start);
    int at = staged.rows() * Block.HEADER_INTS;
    if (at + 2 * Block.HEADER_INTS > headers.length) {
      headers = Arrays.copyOf(headers, 2 * headers.length);
    }
    headers[at + 1] = label;
    headers[at + 2] = Float.floatToRawIntBits(weight);
    if (end > start) {
      width = Math.max(width, staged.indices()[end - 1] + 1);
    }
    staged.endRow(end);
  }

  private int put(int[] indices, double[] values, int count, int start) {
    int[] stagedIndices = staged.indices();
    float[] rounded = staged.values();
    double[] unrounded = exact;
    int end = start;
    for (int p = 0; p < count; p++) {
      stagedIndices[end] = indices[p];
      unrounded[end] = values[p];
      rounded[end] = (float) values[p];
      end += (float) values[p] == 0 ? 0 : 1;
    }
    return end;
  }

  /** Gives the next row a group. Either all rows have one or none has. */
  void group(long group) {
    if (staged.rows() == groups.length) {
      groups = Arrays.copyOf(groups, 2 * groups.length + 64);
    }
    groups[staged.rows()] = group;
  }

  boolean isEmpty() {
    return staged.rows() == 0;
  }

  boolean isFull() {
    return staged.rows() >= FULL_ROWS || staged.start(staged.rows()) >= FULL_ENTRIES;
  }

  /**
   * Encodes the rows so far, hands them to the store, and starts afresh. A lean block keeps the
   * digits beyond a float's only if it seems to have a column that needs them.
   */
  Supplier<Block> seal(Spellings labels, BlockStore store, boolean lean) {
    int rows = staged.rows();
    int nonZeros = staged.start(rows);
    boolean sparse = nonZeros < SPARSE_BELOW * rows * width;
    int entries = sparse ? nonZeros : rows * width;
    Block.Form form =
        new Block.Form(rows, width, entries, sparse, areBytes(staged.values(), nonZeros));
    ByteBuffer buffer = ByteBuffer.allocate(form.size());
    Block block = new Block(form, labels, buffer, NOTHING, NOTHING);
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
    boolean rounds = (!lean || hasCloseValues()) && !areFloats(exact, nonZeros);
    Supplier<ByteBuffer> kept = store.keep(buffer);
    Supplier<ByteBuffer> remainders = store.keep(rounds ? remainders(form) : NOTHING);
    Supplier<ByteBuffer> grouped = store.keep(groups.length > 0 ? groups(rows) : NOTHING);
    staged.clear();
    width = 0;
    return () -> new Block(form, labels, kept.get(), remainders.get(), grouped.get());
  }

  /** Whether three rows far apart have nearly the same value in a column, and one that rounds. */
  private boolean hasCloseValues() {
    int third = staged.rows() / 3;
    for (int probe = 0; probe < Math.min(PROBES, third); probe++) {
      int row = probe * third / Math.min(PROBES, third);
      for (int p = staged.start(row), end = staged.start(row + 1); p < end; p++) {
        if ((float) exact[p] != exact[p]
            && isClose(p, row + third)
            && isClose(p, row + 2 * third)) {
          return true;
        }
      }
    }
    return third < 2;
  }

  /** A missing value is close to any other. */
  private boolean isClose(int entry, int row) {
    int[] indices = staged.indices();
    int at = Arrays.binarySearch(indices, staged.start(row), staged.start(row + 1), indices[entry]);
    return at >= 0 && !(Math.abs(exact[at] - exact[entry]) > CLOSE * Math.abs(exact[entry]));
  }

  private ByteBuffer remainders(Block.Form form) {
    ByteBuffer bytes = ByteBuffer.allocate(form.entries() * Integer.BYTES);
    IntBuffer out = bytes.order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] indices = staged.indices();
    for (int row = 0; row < staged.rows(); row++) {
      for (int p = staged.start(row), end = staged.start(row + 1); p < end; p++) {
        out.put(form.sparse() ? p : row * width + indices[p], Block.remainder(exact[p]));
      }
    }
    return bytes;
  }

  private ByteBuffer groups(int rows) {
    ByteBuffer bytes = ByteBuffer.allocate(rows * Long.BYTES);
    bytes.order(ByteOrder.nativeOrder()).asLongBuffer().put(groups, 0, rows);
    return bytes;
  }

  private static boolean areFloats(double[] values, int count) {
    for (int p = 0; p < count; p++) {
      if ((float) values[p] != values[p] && !Double.isNaN(values[p])) {
        return false;
      }
    }
    return true;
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
