package org.polytron.train;

import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.polytron.internal.parallel.Team;
import org.polytron.model.Classifier;

/** The weights of an AAMSE or LVQ run, and the rule that changes them. */
interface BaselineLearner {
  /** The complete settings. */
  Settings settings();

  /** The rows to learn from in one call. */
  int windowRows();

  /** Learns from positions [from, to) of an epoch's order, and returns the sum of their losses. */
  double learn(LongUnaryOperator order, long from, long to, int epoch, Team team);

  /**
   * The model as it stands.
   *
   * @throws DivergenceException if a weight is not finite after this epoch
   */
  Classifier model(Map<String, String> provenance, int epoch);
}
