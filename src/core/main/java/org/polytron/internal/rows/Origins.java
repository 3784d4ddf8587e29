package org.polytron.internal.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.math.Permutation;
import org.polytron.kernel.SparseRows;

/**
 * The offsets that are taken from some columns before their values are rounded to float, so that
 * 1e9 + 0.5 keeps its fraction. Rows are stored without them. Few data sets have any.
 *
 * @param columns the columns that have an offset, ascending
 * @param offsets the offset of each of those
 */
public record Origins(int[] columns, double[] offsets) {
  public static final Origins NONE = new Origins(new int[0], new double[0]);

  /** A column gets an origin if its offset would cost half of a float's digits. */
  private static final double OFFSET_OVER_SPREAD = 4096;

  /** The spread that is assumed of a column that the sample shows no change in. */
  private static final double UNSEEN_SPREAD = 256;

  private static final int SAMPLE_ROWS = 512;

  /** The values that are enough to pass over an ordinary column. */
  private static final int GLANCE = 16;

  /** A model's origins: the centres that lie far out, measured by their columns' scales. */
  public static Origins ofScaling(double[] centres, float[] scales) {
    double[] offsets = new double[centres.length];
    for (int j = 0; j < offsets.length; j++) {
      offsets[j] = Math.abs(centres[j] * scales[j]) > OFFSET_OVER_SPREAD ? centres[j] : 0;
    }
    return nonZero(null, offsets);
  }

  /** The origins under which stored rows are measured: medians that lie far out. */
  static Origins ofRows(Storage storage) {
    if (storage.rows() == 0) {
      return NONE;
    }
    long[] rows = new long[(int) Math.min(storage.rows(), SAMPLE_ROWS)];
    new Permutation(storage.rows(), 0).fill(rows, 0, rows.length);
    // Only a column that nearly every row fills can have one.
    int[] candidates = new int[0];
    for (int i = 0; i < Math.min(rows.length, GLANCE); i++) {
      int block = storage.blockOf(rows[i]);
      int[] columns = storage.blocks[block].columns((int) (rows[i] - storage.firstRows[block]));
      candidates = columns.length > candidates.length ? columns : candidates;
    }
    double[] offsets = new double[candidates.length];
    double[] sample = new double[rows.length];
    for (int c = 0; c < candidates.length; c++) {
      int count = 0;
      for (int i = 0; i < rows.length && (count != GLANCE || clusters(sample)); i++) {
        sample[count] = storage.value(rows[i], candidates[c]);
        count += Double.isNaN(sample[count]) ? 0 : 1;
      }
      offsets[c] = count == 0 ? 0 : offset(sample, count);
    }
    return nonZero(candidates, offsets);
  }

  /** Whether a few of the first values lie close together and far out. */
  private static boolean clusters(double[] sample) {
    Arrays.sort(sample, 0, GLANCE);
    for (int i = 0; i + GLANCE / 4 < GLANCE; i++) {
      double spread = sample[i + GLANCE / 4] - sample[i];
      if (Math.abs(sample[i]) > OFFSET_OVER_SPREAD / 4 * (spread > 0 ? spread : 1)) {
        return true;
      }
    }
    return false;
  }

  private static double offset(double[] sample, int count) {
    Arrays.sort(sample, 0, count);
    double quartiles = sample[count * 3 / 4] - sample[count / 4];
    double range = sample[count - 1] - sample[0];
    double spread = quartiles > 0 ? quartiles : range > 0 ? range : UNSEEN_SPREAD;
    return Math.abs(sample[count / 2]) > OFFSET_OVER_SPREAD * spread ? sample[count / 2] : 0;
  }

  private static Origins nonZero(int @Nullable [] columns, double[] offsets) {
    int[] kept = new int[offsets.length];
    int count = 0;
    for (int c = 0; c < offsets.length; c++) {
      if (offsets[c] != 0) {
        kept[count] = columns == null ? c : columns[c];
        offsets[count++] = offsets[c];
      }
    }
    return new Origins(Arrays.copyOf(kept, count), Arrays.copyOf(offsets, count));
  }

  public double of(int column) {
    int at = Arrays.binarySearch(columns, column);
    return at < 0 ? 0 : offsets[at];
  }

  public int size() {
    return columns.length;
  }

  /** Overwrites these columns of the dense row at out[at] with their exact values less origins. */
  public void subtract(double[] exact, float[] out, int at) {
    for (int o = 0; o < columns.length; o++) {
      out[at + columns[o]] = (float) (exact[o] - offsets[o]);
    }
  }

  /**
   * The same for the row that has been begun in x, with room for an entry in each of these columns.
   *
   * @return the position after its last entry
   */
  public int subtract(double[] exact, SparseRows x, int end) {
    int[] indices = x.indices();
    float[] values = x.values();
    int start = x.start(x.rows());
    int read = end;
    int write = end + columns.length;
    for (int o = columns.length - 1; o >= 0; o--) {
      while (read > start && indices[read - 1] > columns[o]) {
        indices[--write] = indices[--read];
        values[write] = values[read];
      }
      read -= read > start && indices[read - 1] == columns[o] ? 1 : 0;
      float value = (float) (exact[o] - offsets[o]);
      if (value != 0) {
        indices[--write] = columns[o];
        values[write] = value;
      }
    }
    int moved = end + columns.length - write;
    System.arraycopy(indices, write, indices, read, moved);
    System.arraycopy(values, write, values, read, moved);
    return read + moved;
  }
}
