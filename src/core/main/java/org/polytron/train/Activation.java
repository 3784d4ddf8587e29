package org.polytron.train;

/** What the first hidden layer makes of its scores. Later ones are always {@link #RELU}. */
public enum Activation {
  /** A unit has one score z, and gives max(z, 0). */
  RELU,
  /** A unit has two scores, and gives max(a, 0) b: one column can then multiply another. */
  GATED
}
