package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.polytron.model.Ranking;

/**
 * Counts positive and other rows by their probability, in bounded memory. That is exact up to a
 * million different pairs of probability and class; beyond, the nearest probabilities are merged.
 */
final class RankCounts {
  private static final int MOST_KEYS = 1 << 20;
  private static final int BINS = 100;
  private static final int CUTS = 1000;
  private static final int HALF = Float.floatToRawIntBits(0.5f);

  /** The bits of an entry below its key and its class, which count its rows. */
  private static final int COUNT_BITS = 31;

  private static final long COUNT = (1L << COUNT_BITS) - 1;

  private long[] entries = new long[256];
  private int size;

  /** The low bits of each key that have been given up. */
  private int coarseness;

  private final long[] binRows = new long[BINS];
  private final long[] binPositives = new long[BINS];
  private final double[] binSums = new double[BINS];

  void add(float probability, boolean positive) {
    int bin = (int) (probability * BINS);
    bin += probability < bin / (float) BINS ? -1 : probability >= (bin + 1) / (float) BINS ? 1 : 0;
    bin = Math.min(bin, BINS - 1);
    binRows[bin]++;
    binPositives[bin] += positive ? 1 : 0;
    binSums[bin] += probability;
    // Keys are as fine near 1 as they are near 0.
    long key =
        probability <= 0.5f
            ? Float.floatToRawIntBits(probability)
            : 2L * HALF - Float.floatToRawIntBits(Math.max(0, 1 - probability));
    put((key << 1 | (positive ? 1 : 0)) << COUNT_BITS | 1);
  }

  void add(RankCounts other) {
    coarseness = Math.max(coarseness, other.coarseness);
    for (int i = 0; i < other.size; i++) {
      put(other.entries[i]);
    }
    for (int bin = 0; bin < BINS; bin++) {
      binRows[bin] += other.binRows[bin];
      binPositives[bin] += other.binPositives[bin];
      binSums[bin] += other.binSums[bin];
    }
  }

  private void put(long entry) {
    if (size == 2 * MOST_KEYS) {
      compact();
    }
    entries = size == entries.length ? Arrays.copyOf(entries, 2 * size) : entries;
    entries[size++] = entry;
  }

  /** Sorts the entries and joins those that are alike, as coarsely as it takes to fit the bound. */
  private void compact() {
    for (; ; coarseness++) {
      long kept = ~(((1L << coarseness) - 1) << (COUNT_BITS + 1));
      for (int i = 0; i < size; i++) {
        entries[i] &= kept;
      }
      Arrays.sort(entries, 0, size);
      int count = 0;
      for (int i = 0; i < size; i++) {
        if (count > 0
            && (entries[count - 1] + (entries[i] & COUNT)) >>> COUNT_BITS
                == entries[i] >>> COUNT_BITS
            && entries[count - 1] >>> COUNT_BITS == entries[i] >>> COUNT_BITS) {
          entries[count - 1] += entries[i] & COUNT;
        } else {
          entries[count++] = entries[i];
        }
      }
      size = count;
      if (size <= MOST_KEYS) {
        return;
      }
    }
  }

  /** Empty unless there are rows of both kinds. */
  Optional<Ranking> result() {
    long positives = LongStream.of(binPositives).sum();
    long negatives = LongStream.of(binRows).sum() - positives;
    if (positives == 0 || negatives == 0) {
      return Optional.empty();
    }
    compact();
    List<Ranking.Cut> curve = new ArrayList<>();
    double auc = 0;
    double precision = 0;
    long found = 0;
    long mistaken = 0;
    double drawn = 0;
    for (int i = size - 1; i >= 0; ) {
      long key = entries[i] >>> COUNT_BITS + 1;
      long[] here = new long[2];
      for (; i >= 0 && entries[i] >>> COUNT_BITS + 1 == key; i--) {
        here[(int) (entries[i] >>> COUNT_BITS & 1)] += entries[i] & COUNT;
      }
      auc += here[0] * (found + here[1] / 2.0);
      found += here[1];
      mistaken += here[0];
      precision += (double) here[1] * found / (found + mistaken);
      double along = (double) found / positives + (double) mistaken / negatives;
      if (i < 0 || along >= drawn) {
        curve.add(new Ranking.Cut(probability(key), found, mistaken));
        drawn = along + 1.0 / CUTS;
      }
    }
    List<Ranking.Bin> bins =
        IntStream.range(0, BINS)
            .mapToObj(b -> new Ranking.Bin(binRows[b], binPositives[b], binSums[b]))
            .toList();
    return Optional.of(
        new Ranking(auc / positives / negatives, precision / positives, curve, bins));
  }

  private static float probability(long key) {
    return key <= HALF
        ? Float.intBitsToFloat((int) key)
        : 1 - Float.intBitsToFloat((int) (2L * HALF - key));
  }
}
