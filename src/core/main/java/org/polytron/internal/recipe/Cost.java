package org.polytron.internal.recipe;

import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Architecture;
import org.polytron.kernel.Matrix;
import org.polytron.train.Optimizer;

/**
 * Estimates work, in about the cycles of one core. The default recipe budgets in these units, and
 * never by the clock, so that its choices are the same on every machine.
 *
 * @param numbers the columns that vary and are not flags
 * @param numberEntries how many of those a row has that are not zero
 * @param unread the wide features that bins leave out
 * @param rows the rows of the run
 */
record Cost(
    ColumnStatistics statistics,
    ClassTotals totals,
    int numbers,
    double numberEntries,
    int unread,
    long rows) {
  /** Weights of more floats than this are fetched from beyond the second-level cache. */
  private static final double CACHED_WEIGHTS = 2e5;

  /** A block's part in the products of small matrices that a step of Muon takes. */
  private static final double MUON_BLOCK = 3e4;

  static Cost of(ColumnStatistics statistics, ClassTotals totals, long rows) {
    FeatureGroups groups = statistics.groups();
    int numbers = 0;
    double entries = 0;
    for (int j = 0; j < statistics.data().features(); j++) {
      if (statistics.deviation(j) > 0 && !statistics.isFlag(j) && !groups.isWide(j)) {
        numbers++;
        entries += statistics.nonZeros(j) / statistics.data().rows();
      }
    }
    return new Cost(
        statistics,
        totals,
        numbers,
        entries,
        Math.max(0, groups.wideCount() - FeatureGroups.FEW_FLAGS),
        rows);
  }

  /** One row's share of a step. */
  double ofRow(Settings settings) {
    int bins = settings.get(Setting.BINS);
    int features = statistics.data().features() - (bins > 0 ? unread : 0);
    boolean sparse = bins > 0 || statistics.isSparse();
    double inputs = features + 1.0 + (double) bins * numbers;
    double entries =
        sparse ? statistics.nonZerosPerRow() + 1 + (bins > 0 ? numberEntries : 0) : inputs;
    entries = bins > 0 && unread > 0 ? Math.min(entries, 2 * numberEntries + 40) : entries;
    Architecture shape = Architecture.of(settings);
    int neurons = totals.layout(settings, statistics.data().labels(), rows).neurons();
    int width = shape.columns(0, neurons);
    double perEntry = !sparse ? 2 : inputs * width > CACHED_WEIGHTS ? 10 : 5;
    int batch = settings.get(Setting.BATCH);
    double step =
        shape.ramped()
            ? 40 * inputs
            : settings.is(Setting.OPTIMIZER, Optimizer.ADAM)
                ? 20 * Math.min(inputs, entries * batch)
                : 0;
    step += settings.is(Setting.OPTIMIZER, Optimizer.MUON) ? MUON_BLOCK + 50 * inputs : 0;
    double cost = 250 + 4 * entries + blocks(width) * (entries * perEntry + step / batch);
    for (int l = 1; l < shape.layers(); l++) {
      cost += (3.5 * blocks(shape.columns(l, neurons)) + 1) * (shape.rows(l) - 1);
    }
    return cost + blocks(neurons) * (settings.get(Setting.CONTRAST) == 1 ? 25 : 70);
  }

  /** One member's whole run. */
  double ofRun(Settings settings) {
    return ofRow(settings) * rows * settings.get(Setting.EPOCHS);
  }

  private static double blocks(int width) {
    return (double) Matrix.padded(width) / Matrix.BLOCK;
  }
}
