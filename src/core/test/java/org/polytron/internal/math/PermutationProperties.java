package org.polytron.internal.math;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PermutationProperties {
  @Property(seed = "1", tries = 200)
  void visitsEveryIndexOnce(@ForAll @IntRange(min = 0, max = 5000) int size, @ForAll long seed) {
    assertThat(LongStream.range(0, size).map(new Permutation(size, seed)).sorted().toArray())
        .isEqualTo(LongStream.range(0, size).toArray());
  }

  @Example
  void everyIndexIsAsLikelyAtEveryPosition() {
    for (int size : new int[] {2, 3, 4, 5, 6, 8, 17, 33}) {
      int[] counts = new int[size * size];
      for (int seed = 0; seed < 200 * size; seed++) {
        Permutation order = new Permutation(size, seed);
        for (int position = 0; position < size; position++) {
          counts[position * size + (int) order.applyAsLong(position)]++;
        }
      }
      assertUniform(counts);
    }
  }

  /** Data that is sorted by class must give batches in which classes follow each other freely. */
  @Example
  void neighboursComeFromIndependentTenthsOfTheData() {
    for (long size : new long[] {60_000, 1 << 20, 5_000_000_011L}) {
      Permutation order = new Permutation(size, size);
      int[] counts = new int[100];
      for (int position = 0; position < 20_000; position += 2) {
        counts[
            (int)
                (order.applyAsLong(position) * 10 / size * 10
                    + order.applyAsLong(position + 1) * 10 / size)]++;
      }
      assertUniform(counts);
    }
  }

  /** Chi-squared lies within five standard deviations of its mean. */
  private static void assertUniform(int[] counts) {
    double mean = Arrays.stream(counts).average().orElseThrow();
    double chiSquared =
        Arrays.stream(counts).mapToDouble(n -> (n - mean) * (n - mean) / mean).sum();
    assertThat(chiSquared)
        .as("%d cells", counts.length)
        .isLessThan(counts.length + 5 * Math.sqrt(2 * counts.length));
  }
}
