package org.polytron.train;

/** Whether AAMSE may reconstruct a feature from that same feature. */
public enum SelfConnections {
  /** Every input reaches every output. Long training then teaches every class to copy. */
  ON,
  /** Each feature is predicted from the others. */
  OFF
}
