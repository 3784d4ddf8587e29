package org.polytron.search;

import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import org.polytron.model.Evaluation;
import org.polytron.train.DivergenceException;

/**
 * How a candidate did in cross-validation.
 *
 * @param accuracy the share of all held-out rows that were right; 0 unless it was scored
 * @param logLoss the mean over those rows; empty for a model that has no probabilities
 * @param seconds the mean wall time of a fold's fit
 * @param evaluation all figures of the held-out rows, if it was scored
 */
public record Score(
    Outcome outcome,
    double accuracy,
    OptionalDouble logLoss,
    double seconds,
    Optional<Evaluation> evaluation) {
  /** Scored candidates first, by accuracy and then by log loss. */
  public static final Comparator<Score> BEST_FIRST =
      Comparator.comparing(Score::outcome)
          .thenComparingDouble(score -> -score.accuracy)
          .thenComparingDouble(score -> score.logLoss.orElse(0));

  /** What became of a candidate. */
  public enum Outcome {
    /** Every fold has its result. */
    SCORED,
    /** Its weights or its scores stopped being finite in some fold. */
    DIVERGED,
    /** Its trainer threw a {@link java.util.concurrent.CancellationException}. */
    CANCELLED,
    /** In a search, settings that the data rules out, such as a layer that is too large. */
    REFUSED
  }

  /** The score of a candidate whose fit threw this. */
  static Score of(RuntimeException fault) {
    Outcome outcome =
        fault instanceof DivergenceException
            ? Outcome.DIVERGED
            : fault instanceof CancellationException ? Outcome.CANCELLED : Outcome.REFUSED;
    return of(outcome);
  }

  static Score of(Outcome unscored) {
    return new Score(unscored, 0, OptionalDouble.empty(), 0, Optional.empty());
  }

  static Score of(Optional<Evaluation> held, double seconds) {
    return new Score(
        Outcome.SCORED,
        held.map(Evaluation::accuracy).orElse(0.0),
        held.map(Evaluation::logLoss).orElse(OptionalDouble.empty()),
        seconds,
        held);
  }

  public boolean isScored() {
    return outcome == Outcome.SCORED;
  }
}
