package org.polytron.data;

/** Fits one {@link Scaling}. */
final class ScalingFitter {
  private final ColumnStatistics statistics;
  private final double[] centres;
  private final float[] scales;

  ScalingFitter(ColumnStatistics statistics) {
    this.statistics = statistics;
    this.centres = new double[statistics.data().features()];
    this.scales = new float[centres.length];
  }

  Scaling fit(Scale scale) {
    for (int j = 0; j < scales.length; j++) {
      double min = statistics.min(j);
      double max = statistics.max(j);
      switch (scale) {
        case NONE -> scales[j] = 1;
        case MAX -> scales[j] = inverse(Math.max(-min, max));
        case MINMAX ->
            centre(j, (min + max) / 2, keepsZeros(j) ? Math.max(-min, max) : (max - min) / 2);
        case STANDARD -> centre(j, statistics.mean(j), statistics.deviation(j));
      }
    }
    return new Scaling(
        statistics.fills(), centres, scales, new float[0], false, statistics.isSparse());
  }

  /** Centres and divides a column, or only divides it if its zeros are to stay. */
  private void centre(int j, double centre, double spread) {
    centres[j] = keepsZeros(j) ? 0 : centre;
    scales[j] = inverse(spread);
  }

  private boolean keepsZeros(int j) {
    return statistics.isSparse() && Math.abs(statistics.mean(j)) <= 2 * statistics.deviation(j);
  }

  private static float inverse(double spread) {
    return spread > 0 ? (float) Math.min(1 / spread, 1e38) : 0;
  }
}
