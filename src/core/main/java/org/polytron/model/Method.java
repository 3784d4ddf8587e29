package org.polytron.model;

/** The ways to train a layer, each with its own rule for turning scores into a class. */
public enum Method {
  /** Competitive cross-entropy: a softmax over several neurons a class. */
  CCE,
  /** Cross-entropy: the same with one neuron a class. */
  CE,
  /** The divergent autoassociator: the class that reconstructs the row best. */
  AAMSE,
  /** Learning vector quantisation: the class of the nearest prototype. */
  LVQ;

  public boolean hasProbabilities() {
    return this == CCE || this == CE;
  }
}
