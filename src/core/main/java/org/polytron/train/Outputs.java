package org.polytron.train;

/** What AAMSE's output units do with their scores. */
public enum Outputs {
  /** Nothing: a score is the reconstruction. */
  LINEAR,
  /** Squash them to (0, 1); the scaled features are mapped to that range as targets. */
  LOGISTIC
}
