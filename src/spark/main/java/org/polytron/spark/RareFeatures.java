package org.polytron.spark;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.rows.ColumnStatistics;

/**
 * Mends a scaling that was fitted to a sample. It has taken out every feature that the sample shows
 * no variation in, which in text is most of the words.
 */
final class RareFeatures {
  private RareFeatures() {}

  /** Scales each such feature that varies in the whole data to the others' typical reach. */
  static Scaling restore(Scaling scaling, JavaRDD<Shard> shards) {
    float[] scales = scaling.scales();
    int[] kept = IntStream.range(0, scales.length).filter(j -> scales[j] != 0).toArray();
    if (kept.length == scales.length) {
      return scaling;
    }
    double[][] range =
        shards
            .filter(shard -> shard.census.rows > 0)
            .map(shard -> range(shard.data()))
            .treeReduce(RareFeatures::widen);
    double[] centres = scaling.centres();
    float[] gains = scaling.gains();
    IntToDoubleFunction reach = j -> Math.max(centres[j] - range[0][j], range[1][j] - centres[j]);
    double typicalReach = median(kept, j -> scales[j] * reach.applyAsDouble(j));
    double typicalGain = gains.length == 0 ? 0 : median(kept, j -> gains[j]);
    for (int j = 0; j < scales.length; j++) {
      if (scales[j] == 0 && range[0][j] < range[1][j]) {
        scales[j] = (float) Math.min(typicalReach / reach.applyAsDouble(j), Float.MAX_VALUE);
        if (gains.length > 0) {
          gains[j] = (float) typicalGain;
        }
      }
    }
    return new Scaling(
        scaling.fills(), centres, scales, gains, scaling.unitRows(), scaling.sparse());
  }

  /** Each feature's least value, and each one's greatest. */
  private static double[][] range(Dataset data) {
    ColumnStatistics statistics = new ColumnStatistics(data);
    double[][] range = new double[2][data.features()];
    Arrays.setAll(range[0], statistics::min);
    Arrays.setAll(range[1], statistics::max);
    return range;
  }

  private static double[][] widen(double[][] range, double[][] other) {
    Arrays.setAll(range[0], j -> Math.min(range[0][j], other[0][j]));
    Arrays.setAll(range[1], j -> Math.max(range[1][j], other[1][j]));
    return range;
  }

  private static double median(int[] features, IntToDoubleFunction value) {
    return IntStream.of(features)
        .mapToDouble(value)
        .sorted()
        .skip(features.length / 2)
        .findFirst()
        .orElse(1);
  }
}
