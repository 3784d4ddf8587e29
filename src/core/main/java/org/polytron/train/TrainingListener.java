package org.polytron.train;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.polytron.model.Evaluation;

/**
 * Follows a training run from the thread that called {@code fit}. Returning false cancels the run,
 * and {@code fit} then returns the model as it stands.
 */
@FunctionalInterface
public interface TrainingListener {
  /** A listener that does nothing. */
  TrainingListener NONE = _ -> true;

  /**
   * How a run ended.
   *
   * @param flags the flags that repeat the model, with only the candidates that were kept
   * @param shares each kept candidate's share of the model; empty if the run had no candidates
   * @param evaluation on the validation data, or else on the rows that members held out; empty if
   *     there are neither
   */
  record Outcome(
      Map<String, String> flags, Map<String, Double> shares, Optional<Evaluation> evaluation) {
    /** The rows that were scored. */
    public long rows() {
      return evaluation.map(Evaluation::rows).orElse(0L);
    }

    public OptionalDouble accuracy() {
      return evaluation.stream().mapToDouble(Evaluation::accuracy).findFirst();
    }

    public OptionalDouble logLoss() {
      return evaluation.map(Evaluation::logLoss).orElse(OptionalDouble.empty());
    }
  }

  boolean onEpoch(Epoch epoch);

  /** Called once, after the last epoch. */
  default void onOutcome(Outcome outcome) {}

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
