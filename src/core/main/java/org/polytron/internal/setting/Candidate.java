package org.polytron.internal.setting;

import java.util.List;

/** The names of the default recipe's candidates, the simplest first. */
public enum Candidate {
  /** One layer on word counts. */
  WORDS,
  /** One layer on a table with text, or with very many categories. */
  WIDE,
  /** A few neurons that start at k-means centres, on embeddings. */
  EMBEDDING,
  /** One layer on bins. */
  LAYER,
  /** One neuron a class on the scaled features. */
  LINEAR,
  /** Many neurons that start at k-means centres, with noise. */
  CENTRES,
  /** Two hidden layers on the scaled features. */
  SMOOTH,
  /** Two hidden layers on bins. */
  HIDDEN,
  /** A gated layer and a second one on fine bins, trained by Muon in large batches. */
  GATED;

  /** A candidate has each of these parts or lacks it, which makes its kind. */
  public static List<Setting<?>> parts() {
    return List.of(
        Setting.HIDDEN, Setting.ACTIVATION, Setting.BINS, Setting.GAIN_RATE, Setting.INIT);
  }
}
