package org.polytron.internal.cce;

import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;

/**
 * Estimates work, in about the cycles of one core with 512-bit vectors. The default recipe budgets
 * in these units, and never by the clock, so that its choices are the same on every machine.
 *
 * @param entries the values in a row: all of a dense one, the non-zeros of a sparse one
 */
public record Cost(int features, double entries, boolean sparse, ClassTotals totals) {
  /** Weights of more floats than this are fetched from beyond the second-level cache. */
  private static final double CACHED_WEIGHTS = 5e5;

  public static Cost of(ColumnStatistics statistics, ClassTotals totals) {
    int features = statistics.data().features();
    return statistics.isSparse()
        ? new Cost(features, statistics.nonZerosPerRow(), true, totals)
        : ofDense(features, totals);
  }

  static Cost ofDense(int features, ClassTotals totals) {
    return new Cost(features, features, false, totals);
  }

  /** The floats in the weights. */
  double weights(Settings settings) {
    return (features + 1.0) * Matrix.BLOCK * blocks(settings);
  }

  /** One row's share of a step. */
  public double ofRow(Settings settings) {
    double perEntry = !sparse ? 0.9 : weights(settings) > CACHED_WEIGHTS ? 8 : 2;
    int batch = settings.get(Setting.BATCH);
    double adam =
        settings.is(Setting.OPTIMIZER, Optimizer.ADAM)
            ? (6 + 4 * perEntry) * Math.min(entries + 1, (features + 1.0) / batch)
            : 0;
    double mixing = settings.is(Setting.METRIC, Metric.NONE) ? 0 : ofCovariance(1);
    return 150
        + entries * (sparse ? 10 : 1.5)
        + mixing
        + blocks(settings)
            * ((settings.get(Setting.CONTRAST) == 1 ? 10 : 45) + (entries + 1) * perEntry + adam);
  }

  /** A whole run over this many rows. */
  public double ofRun(Settings settings, long rows) {
    return 8 * weights(settings) + ofRow(settings) * rows * settings.get(Setting.EPOCHS);
  }

  /** The outer products of this many dense rows. */
  double ofCovariance(long rows) {
    return rows * (features + 1.0) * (features + Matrix.BLOCK) / (2 * Matrix.BLOCK);
  }

  /** The blocks of neurons, where the settings give one number for all classes. */
  private double blocks(Settings settings) {
    double most = settings.get(Setting.NEURONS).most();
    int rowsPerNeuron = settings.get(Setting.ROWS_PER_NEURON);
    double neurons = 0;
    for (long rows : totals.rows()) {
      neurons += LayerStart.neurons(most, (double) rows, rowsPerNeuron);
    }
    return Math.ceil(neurons / Matrix.BLOCK);
  }
}
