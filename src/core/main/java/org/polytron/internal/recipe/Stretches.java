package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.math.Seeds;

/**
 * Validation splits that hold out an unbroken stretch of each class's rows. Neighbouring rows often
 * share a speaker, a writer or a day. A shuffled split would put their twins into training, and
 * reward settings that memorise them.
 */
final class Stretches {
  private Stretches() {}

  /**
   * Splits {@code pool} evenly spread rows of the data {@code count} times. Each split holds out
   * about {@code held} of them, the first from the end of the data.
   */
  static List<Split> of(Dataset data, int pool, int held, int count, long seed) {
    long splitSeed = Randomness.SPLIT.seed(seed);
    long[] rows = new long[pool];
    int[] classes = new int[pool];
    int[] sizes = new int[data.labels().size()];
    for (int i = 0; i < pool; i++) {
      long first = data.rows() * i / pool;
      rows[i] =
          first
              + Long.remainderUnsigned(
                  Seeds.derive(splitSeed, i), data.rows() * (i + 1) / pool - first);
      classes[i] = data.classOf(rows[i]);
      sizes[classes[i]]++;
    }
    int[] stretches = new int[pool];
    int[] later = sizes.clone();
    for (int i = 0; i < pool; i++) {
      int k = classes[i];
      // The offset spreads small classes, which cannot be in every stretch, over all of them.
      double place = (--later[k] + (double) Seeds.uniform(~splitSeed, k)) / sizes[k];
      stretches[i] = (int) (place * pool / held);
    }
    List<Split> splits = new ArrayList<>();
    for (int stretch = 0; stretch < count; stretch++) {
      LongStream.Builder training = LongStream.builder();
      LongStream.Builder validation = LongStream.builder();
      for (int i = 0; i < pool; i++) {
        (stretches[i] == stretch ? validation : training).add(rows[i]);
      }
      Split split =
          new Split(
              data.select(training.build().toArray()), data.select(validation.build().toArray()));
      if (split.training().rows() > 0) {
        splits.add(split);
      }
    }
    return splits;
  }
}
