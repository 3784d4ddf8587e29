package org.polytron.search;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.polytron.data.Dataset;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.TrainingListener;

/**
 * Searches for better settings than the default recipe's, within a time budget. The default model
 * is trained first, whatever the budget, and is the result unless a candidate validates better or
 * there is time to train the best with more effort. How far the search gets depends on the clock;
 * the result's flags repeat its model exactly.
 *
 * <p>Interrupting the thread ends the search with the best model so far.
 */
public final class Tuner {
  /** What candidates are ranked by. Accuracy and then log loss break ties. */
  public enum Objective {
    /** For a method with no probabilities, this is accuracy too. */
    LOG_LOSS,
    ACCURACY,
    BALANCED_ACCURACY,
    /** The positive class's, or with more than two the mean of all. */
    F1,
    /** For two classes, with probabilities. */
    AUC,
    /** Likewise. */
    AVERAGE_PRECISION;

    /** This figure of a candidate; empty if it has none. */
    public OptionalDouble of(Score score) {
      return score.evaluation().map(this::of).orElse(OptionalDouble.empty());
    }

    private OptionalDouble of(Evaluation held) {
      return switch (this) {
        case LOG_LOSS -> held.logLoss();
        case ACCURACY -> OptionalDouble.of(held.accuracy());
        case BALANCED_ACCURACY -> OptionalDouble.of(held.balancedAccuracy());
        case F1 -> OptionalDouble.of(held.f1());
        case AUC -> held.auc();
        case AVERAGE_PRECISION -> held.averagePrecision();
      };
    }

    Comparator<Score> bestFirst() {
      int sign = this == LOG_LOSS ? 1 : -1;
      return Comparator.comparing(Score::outcome)
          .thenComparingDouble(score -> sign * of(score).orElse(0))
          .thenComparing(Score.BEST_FIRST);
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
    boolean ranks = objective == Objective.AUC || objective == Objective.AVERAGE_PRECISION;
    if (ranks && !(job.method().hasProbabilities() && data.labels().size() == 2)) {
      throw new InvalidSettingException(
          "objective: "
              + Setting.spell(objective).replace('_', '-')
              + " needs two classes, and a method with probabilities");
    }
    return new Search(job, objective.bestFirst(), data, budget, observer).toEnd();
  }
}
