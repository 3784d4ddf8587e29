package org.polytron.train;

import java.util.Map;
import java.util.function.Supplier;

/**
 * Follows a training run from the thread that called {@code fit}. Returning false cancels the run,
 * and {@code fit} then returns the model as it stands.
 */
@FunctionalInterface
public interface TrainingListener {
  /** A listener that does nothing. */
  TrainingListener NONE = unused -> true;

  boolean onEpoch(Epoch epoch);

  /**
   * Called between the trials from which the default recipe chooses its settings. There is no model
   * yet, so returning false makes {@code fit} throw a {@link
   * java.util.concurrent.CancellationException}.
   */
  default boolean onTrial() {
    return true;
  }

  /** Called once every setting is known, with the flags that repeat the run. */
  default void onPlan(Map<String, String> flags) {}

  /**
   * Called many times a second.
   *
   * @param done the share of the planned steps that have been taken
   * @param state makes a copy of the run's state during this call, from which it can be resumed
   */
  default boolean onProgress(double done, Supplier<TrainingState> state) {
    return true;
  }
}
