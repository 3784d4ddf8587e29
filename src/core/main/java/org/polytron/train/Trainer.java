package org.polytron.train;

import org.polytron.data.Dataset;
import org.polytron.model.Classifier;

/** Immutable settings that turn data into a model. The same data always gives the same model. */
@FunctionalInterface
public interface Trainer {
  /**
   * Trains a model.
   *
   * @throws org.polytron.data.InvalidDataException if nothing can be learnt from the data
   * @throws DivergenceException if the weights stop being finite
   */
  Classifier fit(Dataset data);
}
