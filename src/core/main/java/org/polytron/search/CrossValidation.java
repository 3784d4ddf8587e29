package org.polytron.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Scoreboard;
import org.polytron.model.Classifier;
import org.polytron.search.Score.Outcome;
import org.polytron.train.DivergenceException;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Trainer;

/**
 * Scores trainers on held-out folds. A trainer sees only a fold's training rows, so its scaling is
 * fitted inside the fold. Only the times depend on the number of threads.
 */
public final class CrossValidation {
  private final Folds folds;
  private final int threads;
  private final boolean listsRefusals;

  /** Runs this many fits at once; so build each trainer with {@code threads(1)}. */
  public CrossValidation(Folds folds, int threads) {
    this(folds, threads, false);
  }

  /** A search goes on past settings that the data rules out. */
  CrossValidation(Folds folds, int threads, boolean listsRefusals) {
    this.listsRefusals = listsRefusals;
    this.folds = folds;
    this.threads = Team.checkSize(threads);
  }

  /** Each candidate's score. One that diverges loses, and does not stop the others. */
  public List<Score> score(List<? extends Trainer> candidates) {
    int count = folds.count();
    Scoreboard[] results = new Scoreboard[candidates.size() * count];
    double[] seconds = new double[results.length];
    AtomicReferenceArray<Outcome> outcomes = new AtomicReferenceArray<>(candidates.size());
    for (int c = 0; c < candidates.size(); c++) {
      outcomes.set(c, Outcome.SCORED);
    }
    try (Team team = new Team(threads)) {
      team.run(
          results.length,
          (task, member) -> {
            int c = task / count;
            try {
              if (outcomes.get(c) == Outcome.SCORED) {
                long began = System.nanoTime();
                Classifier model = candidates.get(c).fit(folds.training(task % count));
                seconds[task] = (System.nanoTime() - began) / 1e9;
                results[task] = evaluate(model, task % count);
              }
            } catch (DivergenceException | Overflow _) {
              outcomes.set(c, Outcome.DIVERGED);
            } catch (CancellationException _) {
              Team.checkInterrupt();
              outcomes.compareAndSet(c, Outcome.SCORED, Outcome.CANCELLED);
            } catch (InvalidDataException | InvalidSettingException refusal) {
              if (!listsRefusals) {
                throw refusal;
              }
              outcomes.set(c, Outcome.REFUSED);
            }
          });
    }
    List<Score> scores = new ArrayList<>();
    for (int c = 0; c < candidates.size(); c++) {
      scores.add(
          outcomes.get(c) == Outcome.SCORED
              ? pool(results, seconds, c * count)
              : Score.of(outcomes.get(c)));
    }
    return scores;
  }

  private Scoreboard evaluate(Classifier model, int fold) {
    try {
      return new Scoreboard(Model.of(model), Model.of(model).positive(null))
          .add(model, folds.validation(fold), 1);
    } catch (InvalidDataException e) {
      throw new Overflow(e);
    }
  }

  private Score pool(Scoreboard[] results, double[] seconds, int first) {
    int end = first + folds.count();
    return Score.of(
        Arrays.stream(results, first, end).reduce(Scoreboard::add).map(Scoreboard::result),
        Arrays.stream(seconds, first, end).average().orElse(0));
  }

  /** A model's weights are finite, but so large that it cannot score rows like its own. */
  private static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    Overflow(Throwable cause) {
      super(cause);
    }
  }
}
