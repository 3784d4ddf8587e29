package org.polytron.train;

import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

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

  /** The trainer of any method, with settings by the names of their flags. */
  static Trainer of(
      Method method, Map<String, String> flags, int threads, TrainingListener listener) {
    return switch (method) {
      case CCE -> CceTrainer.builder().set(flags).threads(threads).listener(listener).build();
      case CE ->
          CceTrainer.builder()
              .set(flags)
              .neuronsPerClass(1)
              .threads(threads)
              .listener(listener)
              .build();
      case AAMSE -> AamseTrainer.builder().set(flags).threads(threads).listener(listener).build();
      case LVQ -> LvqTrainer.builder().set(flags).threads(threads).listener(listener).build();
    };
  }
}
