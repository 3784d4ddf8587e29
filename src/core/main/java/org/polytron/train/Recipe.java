package org.polytron.train;

/** Where the settings that the caller leaves open come from. */
public enum Recipe {
  /** From the shape of the data, and for CCE from candidates that are scored out of fold. */
  DEFAULT,
  /** From the CCE paper: plain SGD on single rows for 200 epochs, with six neurons a class. */
  PAPER
}
