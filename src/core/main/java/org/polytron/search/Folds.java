package org.polytron.search;

import java.util.Objects;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.fit.FoldPlan;
import org.polytron.train.InvalidSettingException;

/**
 * A stratified split of labelled rows: each class is shuffled and dealt out among the folds. A
 * row's copies share its fold, and so do the rows of a group. A class's only row is never held out,
 * since no model could then get it right. The parts are views.
 */
public final class Folds {
  private static final int MAX_ROWS = Integer.MAX_VALUE - 64;

  private final Dataset data;
  private final FoldPlan plan;
  private final int count;

  private Folds(Dataset data, FoldPlan plan, int count) {
    this.data = data;
    this.plan = plan;
    this.count = count;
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
    FoldPlan plan = new FoldPlan(data, folds, folds, MAX_ROWS, seed, 1);
    if (plan.count() == 0) {
      throw new InvalidDataException(
          "cross-validation needs a class with two or more rows that differ");
    }
    return new Folds(data, plan, plan.count());
  }

  /** Only the first few of these folds, where a fit for each would cost too much. */
  public Folds first(int folds) {
    return new Folds(data, plan, Math.clamp(folds, 1, count));
  }

  public int count() {
    return count;
  }

  /** The rows of a fold. */
  public Dataset validation(int fold) {
    return data.select(plan.size(Objects.checkIndex(fold, count)), plan.heldRows(fold));
  }

  /** All other rows. */
  public Dataset training(int fold) {
    return data.select(
        data.rows() - plan.size(Objects.checkIndex(fold, count)), plan.otherRows(fold));
  }
}
