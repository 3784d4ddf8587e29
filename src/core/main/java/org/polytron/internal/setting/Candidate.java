package org.polytron.internal.setting;

/** The names of the default recipe's candidates, the simplest first. */
public enum Candidate {
  /** One layer on word counts. */
  WORDS,
  /** One layer on bins. */
  LAYER,
  /** One neuron a class on the scaled features. */
  LINEAR,
  /** Many neurons that start at k-means centres, with noise. */
  CENTRES,
  /** Two hidden layers on the scaled features. */
  SMOOTH,
  /** Two hidden layers on bins. */
  HIDDEN
}
