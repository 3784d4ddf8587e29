package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/** Fits one {@link Scaling}. */
public final class ScalingFitter {
  /** Quantiles come from at most this many rows, and this many values. */
  private static final int SAMPLE_ROWS = 2048;

  private static final int SAMPLE_VALUES = 1 << 18;

  /** A normal distribution's interquartile range, in standard deviations. */
  private static final double NORMAL_QUARTILES = 1.349;

  /** Tails are heavy if they make the deviation this many times what the quartiles suggest. */
  private static final double HEAVY = 1.4;

  /** A few values swamp a column if they make its deviation this many times a typical value. */
  private static final double SWAMPED = 20;

  /** A column with fewer non-zeros than this share of the rows is not searched for outliers. */
  private static final double RARE = 0.05;

  /** With fewer different values, a column's quartiles could be those of its codes. */
  private static final int FEWEST_VALUES = 8;

  private final ColumnStatistics statistics;
  private final StoredRows data;
  private final FeatureGroups groups;
  private final double[] fills;
  private final double[] centres;
  private final float[] scales;
  private float[] gains = new float[0];

  private ScalingFitter(ColumnStatistics statistics) {
    this.statistics = statistics;
    this.data = statistics.data();
    this.groups = statistics.groups();
    this.fills = statistics.fills();
    this.centres = new double[data.features()];
    this.scales = new float[centres.length];
  }

  public static Scaling fit(Scale scale, ColumnStatistics statistics) {
    return fit(scale, statistics, statistics.data());
  }

  /** The same, but what it learns from labels comes only from some of the rows. */
  public static Scaling fit(Scale scale, ColumnStatistics statistics, Dataset seen) {
    return new ScalingFitter(
            scale == Scale.WORDS && seen.rows() < statistics.data().rows()
                ? new ColumnStatistics(seen)
                : statistics)
        .fit(scale, StoredRows.of(seen));
  }

  private Scaling fit(Scale scale, StoredRows labelled) {
    switch (scale) {
      case NONE -> Arrays.fill(scales, 1);
      case MAX, MINMAX, STANDARD -> fitEach(scale);
      case SHARED -> fitShared();
      case QUARTILES -> fitQuartiles();
      case ROBUST -> fitRobust();
      case TFIDF, WORDS -> fitWords(scale);
      case WIDE -> fitWide(labelled);
    }
    return new Scaling(
        fills,
        centres,
        scales,
        gains,
        scale == Scale.TFIDF || scale == Scale.WORDS,
        statistics.isSparse());
  }

  private void fitEach(Scale scale) {
    for (int j = 0; j < scales.length; j++) {
      double min = statistics.min(j);
      double max = statistics.max(j);
      if (scale == Scale.STANDARD) {
        centre(j, statistics.deviation(j));
      } else if (scale == Scale.MAX || keepsZeros(j)) {
        scales[j] = inverse(Math.max(-min, max));
      } else {
        centres[j] = (min + max) / 2;
        scales[j] = inverse((max - min) / 2);
      }
    }
  }

  private void fitShared() {
    double variance = 0;
    for (int j = 0; j < scales.length; j++) {
      variance += statistics.deviation(j) * statistics.deviation(j) / scales.length;
    }
    for (int j = 0; j < scales.length; j++) {
      centre(j, statistics.deviation(j) > 0 ? Math.sqrt(variance) : 0);
    }
  }

  private void fitQuartiles() {
    int[] numbers =
        IntStream.range(0, scales.length)
            .filter(j ->
                !groups.isTerm(j)
                    && statistics.deviation(j) > 0
                    && !statistics.isFlag(j)
                    && statistics.nonZeros(j) >= RARE * data.rows())
            .toArray();
    for (int j = 0; j < scales.length; j++) {
      scales[j] = statistics.deviation(j) > 0 ? inverse(statistics.typicalNonZero(j)) : 0;
      scales[j] = statistics.isFlag(j) && scales[j] > 0 ? 1 : scales[j];
    }
    float[][] columns = sampleColumns(numbers);
    for (int i = 0; i < numbers.length; i++) {
      int j = numbers[i];
      float[] sorted = withoutFarCode(sortedPresent(columns[i]));
      if (sorted.length > 0) {
        float median = sorted[sorted.length / 2];
        double range = quartileRange(sorted);
        float[] distances = distances(sorted, median);
        double spread =
            range > 0
                ? range
                : distances.length > 0 ? distances[distances.length / 2] : statistics.deviation(j);
        centres[j] = data.storage.origins.of(j) + median;
        // However far an outlier lies, it stays finite.
        scales[j] = inverse(Math.max(spread, 1e-37 * (statistics.max(j) - statistics.min(j))));
      }
    }
  }

  /** A common code such as 99999 would set the quartiles, so then each value counts only once. */
  private static float[] withoutFarCode(float[] sorted) {
    float[] distinct = new float[sorted.length];
    int count = 0;
    for (float value : sorted) {
      if (count == 0 || value != distinct[count - 1]) {
        distinct[count++] = value;
      }
    }
    if (count < FEWEST_VALUES) {
      return sorted;
    }
    distinct = Arrays.copyOf(distinct, count);
    double middle = distinct[count / 2];
    double reach =
        Math.max(sorted[sorted.length * 3 / 4] - middle, middle - sorted[sorted.length / 4]);
    return reach > SWAMPED * quartileRange(distinct) ? distinct : sorted;
  }

  private static double quartileRange(float[] sorted) {
    return (double) sorted[sorted.length * 3 / 4] - sorted[sorted.length / 4];
  }

  private void fitRobust() {
    for (int j = 0; j < scales.length; j++) {
      boolean byNonZeros =
          statistics.deviation(j) > 0
              && (statistics.isFlag(j) || (statistics.isSparse() && !statistics.isFull(j)));
      centre(j, byNonZeros ? statistics.typicalNonZero(j) : statistics.deviation(j));
    }
    int[] full =
        IntStream.range(0, scales.length)
            .filter(j -> statistics.isFull(j) && !groups.isWide(j))
            .toArray();
    float[][] columns = sampleColumns(full);
    for (int i = 0; i < full.length; i++) {
      compressIfHeavy(full[i], sortedPresent(columns[i]));
    }
    int[] partial = IntStream.range(0, scales.length).filter(this::isPartlyFilled).toArray();
    columns = sampleColumns(partial);
    for (int i = 0; i < partial.length; i++) {
      compressIfSwamped(partial[i], columns[i], 0);
    }
  }

  private boolean isPartlyFilled(int j) {
    return !groups.isTerm(j)
        && !statistics.isFull(j)
        && !statistics.isFlag(j)
        && statistics.nonZeros(j) >= RARE * data.rows();
  }

  private void compressIfHeavy(int j, float[] sorted) {
    int count = sorted.length;
    if (count < 8) {
      return;
    }
    float median = sorted[count / 2];
    double spread = quartileRange(sorted) / NORMAL_QUARTILES;
    if (spread == 0) {
      compressIfSwamped(j, sorted, median);
    } else if (statistics.deviation(j) >= HEAVY * spread) {
      double squares = 0;
      for (float value : sorted) {
        float compressed = RowKernels.log1p(Math.abs(value - median) * inverse(spread));
        squares += compressed * compressed / count;
      }
      compress(j, median, spread, Math.sqrt(squares));
    }
  }

  /** Where many rows share the usual value, quartiles show nothing, so the other rows decide. */
  private void compressIfSwamped(int j, float[] sample, float usual) {
    float[] distances = distances(sample, usual);
    int count = distances.length;
    if (count >= 3 && statistics.deviation(j) > SWAMPED * distances[count / 2]) {
      compress(j, usual, distances[count / 2], RowKernels.log1p(1));
    }
  }

  /** How far the values that differ from the usual one lie from it, in ascending order. */
  private static float[] distances(float[] sample, float usual) {
    float[] distances = new float[sample.length];
    int count = 0;
    for (float value : sample) {
      distances[count] = Math.abs(value - usual);
      count += distances[count] > 0 ? 1 : 0;
    }
    Arrays.sort(distances, 0, count);
    return Arrays.copyOf(distances, count);
  }

  private void compress(int j, float centre, double spread, double compressedSize) {
    centres[j] = data.storage.origins.of(j) + centre;
    scales[j] = inverse(spread);
    gains = gains.length == 0 ? new float[scales.length] : gains;
    gains[j] = inverse(compressedSize);
    // A mean that outliers have carried off would make an outlier of every missing value.
    if (fills.length > 0 && Math.abs(fills[j] - centres[j]) > SWAMPED * spread) {
      fills[j] = centres[j];
    }
  }

  private static float[] sortedPresent(float[] sample) {
    Arrays.sort(sample);
    int count = sample.length;
    while (count > 0 && Float.isNaN(sample[count - 1])) {
      count--;
    }
    return Arrays.copyOf(sample, count);
  }

  /** The stored values of some columns, which ascend, in a sample of the rows. */
  private float[][] sampleColumns(int[] wanted) {
    StoredRows sample =
        data.sample(Math.clamp(SAMPLE_VALUES / (wanted.length + 1), 64, SAMPLE_ROWS), 0);
    float[][] columns = new float[wanted.length][(int) sample.rows()];
    SparseRows buffer = new SparseRows(data.features());
    Block.Scratch scratch = new Block.Scratch();
    for (int row = 0; row < sample.rows() && wanted.length > 0; row++) {
      for (int p = sample.readSparse(row, buffer, scratch) - 1; p >= 0; p--) {
        int i = Arrays.binarySearch(wanted, buffer.indices()[p]);
        if (i >= 0) {
          columns[i][row] = buffer.values()[p];
        }
      }
    }
    return columns;
  }

  /**
   * SGD moves a weight by the square of its input's size, so these sizes are each feature's rate.
   */
  private void fitWide(StoredRows labelled) {
    fitRobust();
    float[] sizes = WideFeatures.sizes(statistics, labelled);
    for (int j = 0; j < scales.length; j++) {
      if (groups.isWide(j)) {
        centres[j] = 0;
        scales[j] = sizes[j];
      } else if (gains.length > 0 && gains[j] != 0) {
        gains[j] *= sizes[j];
      } else {
        scales[j] *= sizes[j];
      }
    }
  }

  private void fitWords(Scale scale) {
    float perKnee = inverse(WordWeights.knee(data));
    for (int j = 0; j < scales.length; j++) {
      scales[j] = statistics.nonZeros(j) == 0 ? 0 : perKnee;
    }
    gains = WordWeights.rarities(statistics);
    if (scale == Scale.WORDS) {
      WordWeights.favourPure(data, gains);
    }
  }

  /** Centres a column on its mean and divides it, or only divides it if its zeros are to stay. */
  private void centre(int j, double spread) {
    centres[j] = keepsZeros(j) ? 0 : statistics.mean(j);
    scales[j] = inverse(spread);
  }

  private boolean keepsZeros(int j) {
    return statistics.isSparse() && statistics.nonZeros(j) <= 0.8 * data.rows();
  }

  private static float inverse(double spread) {
    return spread > 0 ? (float) Math.min(1 / spread, 1e38) : 0;
  }
}
