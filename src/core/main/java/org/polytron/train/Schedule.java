package org.polytron.train;

/** How the rate changes during training. */
public enum Schedule {
  /** The rate is multiplied by the rate decay after each epoch; a decay of 1 keeps it constant. */
  GEOMETRIC,
  /** The rate rises over the first 5% of the steps, and then falls in a line to zero. */
  LINEAR
}
