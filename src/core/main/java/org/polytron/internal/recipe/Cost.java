package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.encode.WideFeatures;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.network.NetworkLearner;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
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

  /** Members differ less the more rows they have, so together they need only about this many. */
  private static final double MEMBER_ROWS = 4e4;

  /** With more rows than this, a second member adds little where there is a second candidate. */
  private static final long VERY_MANY_ROWS = 250_000;

  static Cost of(ColumnStatistics statistics, ClassTotals totals, long rows) {
    WideFeatures wide = new WideFeatures(statistics.data().schema());
    int numbers = 0;
    double entries = 0;
    for (int j = 0; j < statistics.data().features(); j++) {
      if (statistics.deviation(j) > 0 && !statistics.isFlag(j) && !wide.isWide(j)) {
        numbers++;
        entries += statistics.nonZeros(j) / statistics.data().rows();
      }
    }
    return new Cost(
        statistics,
        totals,
        numbers,
        entries,
        Math.max(0, wide.count() - WideFeatures.MOST_READ),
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
    List<Integer> widths = new ArrayList<>(settings.get(Setting.HIDDEN));
    widths.add(totals.layout(settings, statistics.data().labels(), rows).neurons());
    double perEntry = !sparse ? 2 : inputs * widths.get(0) > CACHED_WEIGHTS ? 10 : 5;
    double stepped =
        (NetworkLearner.trains(settings)
                ? 40 * inputs
                : 20 * Math.min(inputs, entries * settings.get(Setting.BATCH)))
            / settings.get(Setting.BATCH);
    double cost =
        250
            + 4 * entries
            + blocks(widths.get(0))
                * (entries * perEntry
                    + (settings.is(Setting.OPTIMIZER, Optimizer.ADAM) ? stepped : 0));
    for (int l = 1; l < widths.size(); l++) {
      cost += (3.5 * blocks(widths.get(l)) + 1) * widths.get(l - 1);
    }
    return cost
        + blocks(widths.get(widths.size() - 1)) * (settings.get(Setting.CONTRAST) == 1 ? 25 : 70);
  }

  /** One member's whole run. */
  double ofRun(Settings settings) {
    return ofRow(settings) * rows * settings.get(Setting.EPOCHS);
  }

  /** The members of each of so many candidates that are worth their work. */
  int usefulMembers(int candidates) {
    return Math.max(
        (int) Math.round(MEMBER_ROWS / rows), rows > VERY_MANY_ROWS && candidates > 1 ? 1 : 2);
  }

  private static double blocks(int width) {
    return (double) Matrix.padded(width) / Matrix.BLOCK;
  }
}
