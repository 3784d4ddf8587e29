package org.polytron.search;

import java.util.Objects;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.math.Maths;
import org.polytron.internal.math.Permutation;
import org.polytron.train.InvalidSettingException;

/**
 * A stratified split of labelled rows: each class is shuffled and dealt out among the folds. A
 * class's only row is never held out, since no model could then get it right. The parts are views.
 */
public final class Folds {
  private static final int MAX_ROWS = Integer.MAX_VALUE - 64;

  private final Dataset data;
  private final int count;

  /** The rows fold by fold, and last those that are never held out. */
  private final int[] rows;

  private final int[] starts;

  private Folds(Dataset data, int count, int[] rows, int[] starts) {
    this.data = data;
    this.count = count;
    this.rows = rows;
    this.starts = starts;
  }

  /** That many folds, or fewer if there are not as many rows to hold out. */
  public static Folds stratified(Dataset data, int folds, long seed) {
    if (folds < 2) {
      throw new InvalidSettingException("folds: expected 2 or more, found " + folds);
    }
    if (!data.isLabelled() || data.rows() > MAX_ROWS) {
      throw new InvalidDataException(
          "cross-validation needs a label in every row, and at most " + MAX_ROWS + " rows");
    }
    long[] counts = data.classCounts();
    int[] next = new int[counts.length];
    int dealt = 0;
    for (int k = 0; k < counts.length; k++) {
      next[k] = dealt;
      dealt += counts[k] > 1 ? (int) counts[k] : 0;
    }
    if (dealt == 0) {
      throw new InvalidDataException("cross-validation needs a class with two or more rows");
    }
    int count = Math.min(folds, dealt);
    int[] foldOf = new int[(int) data.rows()];
    int[] starts = new int[count + 2];
    Permutation order = new Permutation(data.rows(), seed);
    for (int i = 0; i < foldOf.length; i++) {
      int row = (int) order.applyAsLong(i);
      int k = data.classOf(row);
      foldOf[row] = counts[k] > 1 ? next[k]++ % count : count;
      starts[foldOf[row] + 1]++;
    }
    for (int fold = 0; fold <= count; fold++) {
      starts[fold + 1] += starts[fold];
    }
    int[] places = starts.clone();
    int[] rows = new int[foldOf.length];
    for (int row = 0; row < rows.length; row++) {
      rows[places[foldOf[row]]++] = row;
    }
    return new Folds(data, count, rows, starts);
  }

  /** Only the first few of these folds, where a fit for each would cost too much. */
  public Folds first(int folds) {
    return new Folds(data, Maths.clamp(folds, 1, count), rows, starts);
  }

  public int count() {
    return count;
  }

  /** The rows of a fold. */
  public Dataset validation(int fold) {
    int from = starts[Objects.checkIndex(fold, count)];
    return data.select(starts[fold + 1] - from, i -> rows[from + (int) i]);
  }

  /** All other rows. */
  public Dataset training(int fold) {
    int from = starts[Objects.checkIndex(fold, count)];
    int held = starts[fold + 1] - from;
    return data.select(rows.length - held, i -> rows[(int) (i < from ? i : i + held)]);
  }
}
