package org.polytron.train;

import org.polytron.data.Dataset;
import org.polytron.data.Permutation;

/** Rows to train on and rows to validate on. Both are views, so a split takes no memory. */
record Split(Dataset training, Dataset validation) {
  /** Holds out positions [from, to) of a seeded shuffle. */
  static Split of(Dataset data, long from, long to, long seed) {
    Permutation order = new Permutation(data.rows(), Randomness.SPLIT.seed(seed));
    long held = to - from;
    return new Split(
        data.select(data.rows() - held, i -> order.applyAsLong(i < from ? i : i + held)),
        data.select(held, i -> order.applyAsLong(from + i)));
  }
}
