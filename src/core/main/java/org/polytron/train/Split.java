package org.polytron.train;

import org.polytron.data.Dataset;
import org.polytron.data.Permutation;

/** Rows to train on and rows to validate on. Both are views, so a split takes no memory. */
record Split(Dataset training, Dataset validation) {
  /** Holds out a random share of the rows. */
  static Split of(Dataset data, double share, long seed) {
    Permutation order = new Permutation(data.rows(), Randomness.SPLIT.seed(seed));
    long held = (long) Math.ceil(share * data.rows());
    return new Split(
        data.select(data.rows() - held, i -> order.applyAsLong(i + held)),
        data.select(held, order));
  }
}
