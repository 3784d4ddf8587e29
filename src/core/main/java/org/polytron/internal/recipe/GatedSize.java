package org.polytron.internal.recipe;

import java.util.List;
import org.polytron.internal.math.Maths;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;

/** Sizes {@link Candidate#GATED} to the rows, the classes and the effort. */
final class GatedSize {
  /**
   * On a million rows: the epochs of the narrowest layer at an effort of 1, and those that it gains
   * from.
   */
  private static final double USUAL_EPOCHS = 5;

  private static final double USEFUL_EPOCHS = 8;

  private static final int FEWEST_EPOCHS = 3;
  private static final int MOST_EPOCHS = 50;

  /** The units of the gated layer. */
  private static final int NARROWEST = 32;

  private static final int WIDEST = 256;

  /** The units of the second layer, and the neurons of the last: for each class, and for all. */
  private static final int FOR_A_CLASS = 8;

  private static final int FOR_ALL_CLASSES = 128;

  private static final int MOST_BINS = 256;

  /** The bins of all columns together. Each costs a row of every step's update. */
  private static final int ALL_BINS = 2048;

  /** The batch is as large as leaves about so many steps in the run, and in an epoch. */
  private static final int RUN_STEPS = 500;

  private static final int EPOCH_STEPS = 24;
  private static final int LARGEST_BATCH = 8192;

  private final Settings base;
  private final Cost cost;

  /** Those after the narrowest gated layer. */
  private final int secondUnits;

  /** The cube root of the rows, in millions. */
  private final double size;

  GatedSize(Settings table, Cost cost) {
    int classes = cost.totals().rows().length;
    this.cost = cost;

    this.secondUnits = Math.min(Matrix.padded(FOR_A_CLASS * classes), FOR_ALL_CLASSES);
    this.size = StrictMath.cbrt(cost.rows() / 1e6);
    this.base =
        table
            .with(
                Setting.NEURONS, PerClass.of(Math.clamp(FOR_ALL_CLASSES / classes, 2, FOR_A_CLASS)))
            .with(
                Setting.BINS,
                Math.min(
                    Math.clamp(cost.rows() / 100, 8, MOST_BINS),
                    Math.max(2, ALL_BINS / Math.max(1, cost.numbers()))))
            .with(Setting.WEIGHT_DECAY, Maths.round(Math.min(0.15, 0.05 / size), 2).doubleValue());
  }

  /** Work goes into epochs for as long as a layer gains from them, and then into its width. */
  Settings at(double effort) {
    double usual = Math.clamp(USUAL_EPOCHS / (size * size), FEWEST_EPOCHS, 2.0 * MOST_EPOCHS);
    double useful = Math.clamp(USEFUL_EPOCHS / size, 2.0 * FEWEST_EPOCHS, MOST_EPOCHS);
    double work = effort * usual * cost.ofRow(of(NARROWEST, usual));
    int units = NARROWEST;
    while (units < WIDEST && work / cost.ofRow(of(2 * units, useful)) >= 0.75 * useful) {
      units *= 2;
    }
    return of(units, Math.min(work / cost.ofRow(of(units, useful)), 2 * useful));
  }

  /**
   * A row that is met often can be learnt by heart, which the running mean and then dropout work
   * against.
   */
  private Settings of(int units, double passes) {
    int epochs = (int) Math.max(1, Math.round(passes));
    long batch =
        Long.highestOneBit(
            Math.min(
                cost.rows() / EPOCH_STEPS,
                cost.rows() * Math.max(epochs, FEWEST_EPOCHS) / RUN_STEPS));
    return base.with(
            Setting.HIDDEN, List.of(units, Math.min(WIDEST, secondUnits * units / NARROWEST)))
        .with(Setting.EPOCHS, epochs)
        .with(Setting.BATCH, Math.clamp(batch, 64, LARGEST_BATCH))
        .with(Setting.AVERAGE, epochs >= 8 ? epochs / 10.0 : 0)
        .with(Setting.HIDDEN_DROPOUT, epochs >= 16 ? 0.1 : 0);
  }
}
