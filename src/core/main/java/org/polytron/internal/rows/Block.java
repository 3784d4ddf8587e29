package org.polytron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * Consecutive rows in one immutable buffer, on the heap or mapped, in the smallest form that holds
 * them: dense or sparse, bytes or floats, 16- or 32-bit indices. What few readers need lies apart:
 * the digits that rounding to float took, and the rows' groups.
 */
public final class Block {
  /** A row's header: its first entry, its label and its weight. A last one ends the entries. */
  static final int HEADER_INTS = 3;

  private static final int CACHE_LINE = 64;

  /** Room for one thread to read rows in. */
  public static final class Scratch {
    private final Widener widener = new Widener();
    private final SparseRows row = new SparseRows(0);
    private double[] exact = new double[0];

    /** Room for a row's value in each column that has an origin. */
    public double[] exact(Origins origins) {
      exact = exact.length < origins.size() ? new double[origins.size()] : exact;
      return exact;
    }
  }

  /** How the buffer is laid out: headers, then values, then indices if the block is sparse. */
  record Form(int rows, int width, int entries, boolean sparse, boolean bytes) {
    boolean shortIndices() {
      return width <= Character.MAX_VALUE;
    }

    int valuesAt() {
      return (rows + 1) * HEADER_INTS * Integer.BYTES;
    }

    int indicesAt() {
      return valuesAt() + (bytes ? (entries + 3) & -4 : entries * Float.BYTES);
    }

    int size() {
      return indicesAt()
          + (sparse ? entries * (shortIndices() ? Character.BYTES : Integer.BYTES) : 0);
    }
  }

  public final Form form;

  /** The numbering that this block's labels are in. */
  final Spellings labels;

  /** Each row's group, or empty. */
  final LongBuffer groups;

  /** For each entry, the low half of its double's bits; or empty. */
  private final IntBuffer remainders;

  private final ByteBuffer indexBytes;
  private final int averageEntries;
  final IntBuffer headers;
  public final ByteBuffer byteValues;
  final FloatBuffer floatValues;
  final CharBuffer shortIndices;
  final IntBuffer longIndices;

  Block(Form form, Spellings labels, ByteBuffer buffer, ByteBuffer remainders, ByteBuffer groups) {
    this.form = form;
    this.remainders = part(remainders, 0, remainders.capacity()).asIntBuffer();
    this.groups = part(groups, 0, groups.capacity()).asLongBuffer();
    this.indexBytes = part(buffer, form.indicesAt(), form.size());
    this.averageEntries = form.entries() / form.rows();
    this.labels = labels;
    this.headers = part(buffer, 0, form.valuesAt()).asIntBuffer();
    this.byteValues = part(buffer, form.valuesAt(), form.indicesAt());
    this.floatValues = byteValues.asFloatBuffer();
    this.shortIndices = indexBytes.asCharBuffer();
    this.longIndices = indexBytes.asIntBuffer();
  }

  private static ByteBuffer part(ByteBuffer buffer, int from, int to) {
    return buffer.slice(from, to - from).order(ByteOrder.nativeOrder());
  }

  int start(int row) {
    return headers.get(row * HEADER_INTS);
  }

  /** The row's label in {@link #labels}, or -1. */
  int label(int row) {
    return headers.get(row * HEADER_INTS + 1);
  }

  float weight(int row) {
    return Float.intBitsToFloat(headers.get(row * HEADER_INTS + 2));
  }

  /**
   * Reads a byte of each cache line that a row of average length has from this one's start. Java
   * has no other way to ask for them early, and a loop of the true length would end in a wrong
   * guess that stops the fetching.
   */
  public int touch(int row) {
    int from = start(row);
    int sum = touch(byteValues, from, form.bytes() ? 1 : Float.BYTES);
    return form.sparse()
        ? sum + touch(indexBytes, from, form.shortIndices() ? Character.BYTES : Integer.BYTES)
        : sum;
  }

  private int touch(ByteBuffer entries, int from, int entryBytes) {
    int sum = 0;
    int first = from * entryBytes;
    for (int at = 0; at < averageEntries * entryBytes + CACHE_LINE; at += CACHE_LINE) {
      sum += first + at < entries.limit() ? entries.get(first + at) : 0;
    }
    return sum;
  }

  /** One value, with all the digits that were kept. */
  double value(int row, int column) {
    int at = form.sparse() ? find(row, column) : column < form.width() ? start(row) + column : -1;
    if (at < 0) {
      return 0;
    }
    double rounded = rounded(at);
    if (remainders.limit() == 0 || !(Math.abs(rounded) >= Float.MIN_NORMAL)) {
      return rounded;
    }
    // Under 2^30 doubles lie between a value and its float, so the low halves' difference is all of
    // it.
    long bits = Double.doubleToRawLongBits(rounded);
    return Double.longBitsToDouble(bits + (remainders.get(at) - (int) bits));
  }

  /** The columns that a row has an entry in, or none if the block holds only bytes. */
  int[] columns(int row) {
    int[] columns = new int[form.bytes() ? 0 : start(row + 1) - start(row)];
    for (int p = 0; p < columns.length; p++) {
      columns[p] = form.sparse() ? index(start(row) + p) : p;
    }
    return columns;
  }

  private float rounded(int entry) {
    return form.bytes() ? byteValues.get(entry) & 0xff : floatValues.get(entry);
  }

  private int index(int entry) {
    return form.shortIndices() ? shortIndices.get(entry) : longIndices.get(entry);
  }

  private int find(int row, int column) {
    int low = start(row);
    int high = start(row + 1);
    while (low < high) {
      int middle = (low + high) >>> 1;
      int index = index(middle);
      if (index == column) {
        return middle;
      } else if (index < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -1;
  }

  /** A row's values in the columns that have an origin. */
  public double[] exact(int row, Origins origins, Scratch scratch) {
    double[] exact = scratch.exact(origins);
    for (int o = 0; o < origins.size(); o++) {
      exact[o] = value(row, origins.columns()[o]);
    }
    return exact;
  }

  /** Overwrites out[at] onwards with a row's first {@code features} features, padded to a block. */
  public void readDense(int row, float[] out, int at, int features, Scratch scratch) {
    if (form.sparse()) {
      Arrays.fill(out, at, at + features, 0f);
      int end = readSparse(row, scratch.row, features, 0, scratch);
      int[] indices = scratch.row.indices();
      float[] values = scratch.row.values();
      for (int p = 0; p < end; p++) {
        out[at + indices[p]] = values[p];
      }
    } else {
      int count = Math.min(features, form.width());
      readValues(row * form.width(), count, out, at, scratch);
      Arrays.fill(out, at + count, at + Matrix.padded(features), 0f);
    }
  }

  /**
   * Begins a row of {@code out} with the non-zeros among a row's first {@code features} features,
   * and leaves room for {@code extra} more entries.
   *
   * @return the position after the last entry
   */
  public int readSparse(int row, SparseRows out, int features, int extra, Scratch scratch) {
    int from = start(row);
    int count = form.sparse() ? start(row + 1) - from : Math.min(features, form.width());
    int at = out.reserve(Matrix.padded(count) + extra);
    int[] indices = out.indices();
    float[] values = out.values();
    if (!form.sparse()) {
      readValues(from, count, values, at, scratch);
      return out.putNonZeros(at, values, at, count);
    }
    if (count <= Matrix.BLOCK) {
      // So few entries are read sooner one by one than a bulk copy begins.
      for (int p = 0; p != count; p++) {
        values[at + p] = rounded(from + p);
        indices[at + p] = index(from + p);
      }
    } else {
      readValues(from, count, values, at, scratch);
      readIndices(from, count, indices, at, scratch);
    }
    int end = at + count;
    while (end > at && indices[end - 1] >= features) {
      end--;
    }
    return end;
  }

  private void readIndices(int from, int count, int[] out, int at, Scratch scratch) {
    if (form.shortIndices()) {
      scratch.widener.widen(shortIndices, from, count, out, at);
    } else {
      longIndices.get(from, out, at, count);
    }
  }

  private void readValues(int from, int count, float[] out, int at, Scratch scratch) {
    if (form.bytes()) {
      scratch.widener.widen(byteValues, from, count, out, at);
    } else {
      floatValues.get(from, out, at, count);
    }
  }
}
