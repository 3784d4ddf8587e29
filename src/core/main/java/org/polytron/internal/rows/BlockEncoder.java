package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.polytron.kernel.SparseRows;

/** Collects rows until they fill a {@link Block}, then picks its form and encodes it. */
final class BlockEncoder {
  private static final int FULL_ENTRIES = 1 << 18;
  private static final int FULL_ROWS = 1 << 16;

  /** Rows with fewer non-zeros than this are smaller, and faster to fetch, as lists. */
  private static final double SPARSE_BELOW = 0.3;

  /** Values this close to each other, relative to their size, may come to need an origin. */
  private static final double CLOSE = 1.0 / 256;

  private static final long LARGEST = Double.doubleToLongBits(Limits.MAX_VALUE);
  private static final int PROBES = 32;
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** A block that can be read once its store is closed. */
  record Sealed(
      Block.Form form,
      Spellings labels,
      BlockStore.Kept rows,
      BlockStore.Kept remainders,
      BlockStore.Kept groups) {
    Block open(BlockStore store) {
      return new Block(
          form, labels, store.bytes(rows), store.bytes(remainders), store.bytes(groups));
    }
  }

  private final SparseRows staged = new SparseRows(Limits.MAX_FEATURES);

  /** The low half of each staged value's bits, and all of those or-ed together. */
  private int[] remainders = new int[0];

  private int anyRemainder;

  /** The row that has been begun: where it ends. */
  private int end;

  private int[] headers = new int[64 * Block.HEADER_INTS];
  private long[] groups = new long[0];
  private int width;

  /** Begins a row with some non-zeros. Returns whether all are numbers within the limit. */
  boolean begin(int[] indices, double[] values, int count) {
    int start = staged.reserve(count);
    if (remainders.length < start + count) {
      remainders = Arrays.copyOf(remainders, staged.values().length);
    }
    int[] stagedIndices = staged.indices();
    float[] rounded = staged.values();
    int[] rest = remainders;
    int at = start;
    int any = 0;
    long room = 0;
    for (int p = 0; p < count; p++) {
      long bits = Double.doubleToRawLongBits(values[p]);
      float value = (float) values[p];

      stagedIndices[at] = indices[p];
      rounded[at] = value;
      rest[at] = (int) bits;
      any |= (int) bits;
      room |= LARGEST - (bits & Long.MAX_VALUE);
      at += value == 0 ? 0 : 1;
    }
    anyRemainder |= any;
    end = at;
    return room >= 0;
  }

  /** Finishes the row that has been begun. */
  void endRow(int label, float weight) {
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

  /** Gives the next row a group. Either all rows have one or none has. */
  void group(long group) {
    if (staged.rows() == groups.length) {
      groups = Arrays.copyOf(groups, 2 * groups.length + 64);
    }
    groups[staged.rows()] = group;
  }

  /** Whether the last row filled most of this many columns. */
  boolean wasFull(int columns) {
    return !isEmpty() && 2 * (end - staged.start(staged.rows() - 1)) > columns;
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
  Sealed seal(Spellings labels, BlockStore store, boolean lean) {
    int rows = staged.rows();
    int nonZeros = staged.start(rows);
    boolean sparse = nonZeros < SPARSE_BELOW * rows * width;
    int entries = sparse ? nonZeros : rows * width;
    Block.Form form =
        new Block.Form(rows, width, entries, sparse, areBytes(staged.values(), nonZeros));
    ByteBuffer buffer = ByteBuffer.allocate(form.size());
    Block block = new Block(form, labels, buffer, NOTHING, NOTHING);
    setStarts(sparse);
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
    boolean exact = rounds(anyRemainder) && (!lean || hasCloseValues());
    BlockStore.Kept kept = store.keep(buffer);
    BlockStore.Kept rest = store.keep(exact ? remainders(form) : NOTHING);
    BlockStore.Kept grouped = store.keep(groups.length > 0 ? groups(rows) : NOTHING);
    staged.clear();
    width = 0;
    anyRemainder = 0;
    return new Sealed(form, labels, kept, rest, grouped);
  }

  private void setStarts(boolean sparse) {
    for (int row = 0; row <= staged.rows(); row++) {
      headers[row * Block.HEADER_INTS] = sparse ? staged.start(row) : row * width;
    }
  }

  /** Whether three rows far apart have nearly the same value in a column, and one that rounds. */
  private boolean hasCloseValues() {
    int third = staged.rows() / 3;
    for (int probe = 0; probe < Math.min(PROBES, third); probe++) {
      int row = probe * third / Math.min(PROBES, third);
      for (int p = staged.start(row), stop = staged.start(row + 1); p < stop; p++) {
        if ((rounds(remainders[p]) || Float.isNaN(staged.values()[p]))
            && isClose(p, row + third)
            && isClose(p, row + 2 * third)) {
          return true;
        }
      }
    }
    return third < 2;
  }

  /** Whether the low half of a double has any of the 29 bits that a float lacks. */
  private static boolean rounds(int remainder) {
    return remainder << 3 != 0;
  }

  /** A missing value is close to any other. */
  private boolean isClose(int entry, int row) {
    int[] indices = staged.indices();
    int at = Arrays.binarySearch(indices, staged.start(row), staged.start(row + 1), indices[entry]);
    float[] values = staged.values();
    return at >= 0 && !(Math.abs(values[at] - values[entry]) > CLOSE * Math.abs(values[entry]));
  }

  private ByteBuffer remainders(Block.Form form) {
    ByteBuffer bytes = ByteBuffer.allocate(form.entries() * Integer.BYTES);
    IntBuffer out = bytes.order(ByteOrder.nativeOrder()).asIntBuffer();
    if (form.entries() == staged.start(staged.rows())) {
      out.put(remainders, 0, form.entries());
      return bytes;
    }
    int[] indices = staged.indices();
    for (int row = 0; row < staged.rows(); row++) {
      for (int p = staged.start(row), stop = staged.start(row + 1); p < stop; p++) {
        out.put(row * width + indices[p], remainders[p]);
      }
    }
    return bytes;
  }

  private ByteBuffer groups(int rows) {
    ByteBuffer bytes = ByteBuffer.allocate(rows * Long.BYTES);
    bytes.order(ByteOrder.nativeOrder()).asLongBuffer().put(groups, 0, rows);
    return bytes;
  }

  private float[] spread(int entries) {
    float[] dense = new float[entries];
    int[] indices = staged.indices();
    float[] values = staged.values();
    for (int row = 0; row < staged.rows(); row++) {
      for (int p = staged.start(row), stop = staged.start(row + 1); p < stop; p++) {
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
