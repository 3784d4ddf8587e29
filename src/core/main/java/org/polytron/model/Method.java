package org.polytron.model;

/** The ways to train a model, each with its own rule for turning scores into a class. */
public enum Method {
  /** Competitive cross-entropy: a softmax over several neurons a class. */
  CCE,
  /** Cross-entropy: the same with one neuron a class. */
  CE,
  /** The divergent autoassociator: the class that reconstructs the row best. */
  AAMSE,
  /** The same behind a hidden layer that all classes share. */
  DIVA,
  /** Learning vector quantisation: the class of the nearest prototype. */
  LVQ;

  /** Whether the class scores are errors of reconstruction. */
  public boolean reconstructs() {
    return this == AAMSE || this == DIVA;
  }

  public boolean hasProbabilities() {
    return this == CCE || this == CE;
  }
}
