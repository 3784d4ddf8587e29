package org.polytron.search;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.polytron.data.Dataset;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.TrainingListener;

/**
 * Searches for better settings than the default recipe's, within a time budget. The default model
 * is trained first, whatever the budget, and is the result unless a candidate validates better. How
 * far the search gets depends on the clock; the result's flags repeat its model exactly.
 *
 * <p>Interrupting the thread ends the search with the best model so far.
 */
public final class Tuner {
  /** What candidates are ranked by. The other figure breaks ties. */
  public enum Objective {
    /** For a method with no probabilities, this is accuracy too. */
    LOG_LOSS(
        Comparator.comparing(Score::outcome)
            .thenComparingDouble(score -> score.logLoss().orElse(0))
            .thenComparing(Score.BEST_FIRST)),
    ACCURACY(Score.BEST_FIRST);

    @SuppressWarnings("ImmutableEnumChecker")
    final Comparator<Score> bestFirst;

    Objective(Comparator<Score> bestFirst) {
      this.bestFirst = bestFirst;
    }
  }

  /**
   * Settings that were cross-validated.
   *
   * @param changes the flags that differ from the default recipe's
   */
  public record Candidate(Map<String, String> changes, Score score) {}

  /**
   * The end of a search.
   *
   * @param flags the flags that repeat the model
   * @param changes those among them that differ from the default recipe's; empty if it won
   * @param candidates best first
   * @param folds how many folds each candidate was scored on
   */
  public record Result(
      Classifier model,
      Map<String, String> flags,
      Map<String, String> changes,
      List<Candidate> candidates,
      int folds) {}

  private final Job job;
  private final Objective objective;

  /** A search for the lowest log loss, which leaves the {@code fixed} flags as they are. */
  public Tuner(Method method, Map<String, String> fixed, int threads) {
    this(method, fixed, threads, Objective.LOG_LOSS);
  }

  public Tuner(Method method, Map<String, String> fixed, int threads, Objective objective) {
    this.job = new Job(method, Settings.parse(method, fixed), threads, TrainingListener.NONE);
    this.objective = objective;
  }

  public Result tune(Dataset data, Duration budget) {
    return tune(data, budget, candidate -> true);
  }

  /** The same, with an observer that hears of each candidate and can end the search with false. */
  public Result tune(Dataset data, Duration budget, Predicate<Candidate> observer) {
    return new Search(job, objective.bestFirst, data, budget, observer).toEnd();
  }
}
