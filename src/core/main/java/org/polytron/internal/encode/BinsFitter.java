package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.BitSet;
import org.polytron.internal.rows.ColumnStatistics;

/** Places the knots of {@link Bins} at quantiles of the scaled data. */
final class BinsFitter {
  private static final int SAMPLE_ROWS = 8192;

  /** A category or a gap gets an input from this many rows on, or from 1 in 200 of fewer rows. */
  private static final int FEWEST_ROWS = 5;

  /** A narrower bin, as a share of its distance from 0, would hold only rounding. */
  private static final float NARROWEST = 1e-5f;

  private float[] knots = new float[64];
  private int size;

  private BinsFitter() {}

  static Bins fit(ColumnStatistics statistics, Scaling scaling, int bins) {
    ScaledSample sample = new ScaledSample(statistics, scaling, SAMPLE_ROWS);
    double fewest = Math.min(FEWEST_ROWS, Math.ceil(statistics.data().rows() / 200.0));
    boolean keepsMissing = scaling.fills.length > 0 && Double.isNaN(scaling.fills[0]);

    BitSet read = WideFeatures.mostTelling(statistics);
    BinsFitter fitter = new BinsFitter();
    int[] counts = new int[scaling.features()];
    for (int j = 0; j < counts.length; j++) {
      int first = fitter.size;
      if (statistics.groups().isWide(j)
          && scaling.centres[j] == 0
          && scaling.scales[j] > 0
          && scaling.gains.length == 0) {
        fitter.addIf(
            read.get(j), Bins.clip((float) statistics.typicalNonZero(j) * scaling.scales[j]));
      } else if (statistics.isFlag(j)
          && scaling.centres[j] == 0
          && scaling.scales[j] > 0
          && scaling.gains.length == 0) {
        // The sample may lack a rare category.
        fitter.addIf(statistics.nonZeros(j) >= fewest, Bins.clip(scaling.scales[j]));
      } else {
        float[] below = sample.sizes(j, -1);
        float[] above = sample.sizes(j, 1);
        int lower =
            (int)
                Math.round((double) bins * below.length / Math.max(1, below.length + above.length));
        fitter.addRun(below, -1, Math.max(1, lower));
        fitter.addRun(above, 1, Math.max(1, bins - lower));
      }
      fitter.addIf(keepsMissing && statistics.missing(j) >= fewest, Float.NaN);
      counts[j] = fitter.size - first;
    }
    return new Bins(counts, Arrays.copyOf(fitter.knots, fitter.size));
  }

  /**
   * Each bin takes an equal share of the values that are left, so a common value costs only one.
   */
  private void addRun(float[] sizes, int sign, int bins) {
    float inner = 0;
    for (int from = 0, left = bins; from < sizes.length; left--) {
      int end = from + Math.max(1, (sizes.length - from) / left);
      while (end < sizes.length && sizes[end] == sizes[end - 1]) {
        end++;
      }
      float knot = Bins.clip(sizes[end - 1]);
      if (knot > inner * (1 + NARROWEST)) {
        addIf(true, sign * knot);
        inner = knot;
      }
      from = end;
    }
  }

  private void addIf(boolean condition, float knot) {
    if (condition) {
      knots = size == knots.length ? Arrays.copyOf(knots, 2 * size) : knots;
      knots[size++] = knot;
    }
  }
}
