package org.polytron.search;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Model;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.DivergenceException;
import org.polytron.train.Epoch;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/**
 * Searches for better settings than the default recipe's, by cross-validation within a time budget.
 * The default model is trained first, whatever the budget, and is the result unless a candidate
 * both validates better and is trained on all rows in time. How far the search gets depends on the
 * clock; the result's flags repeat its model exactly.
 */
public final class Tuner {
  private static final int FOLDS = 5;

  /** This many held-out rows tell candidates apart well enough to leave out the other folds. */
  private static final double ENOUGH_ROWS = 5000;

  /** More folds than that needs are used if about this many candidates still fit in the budget. */
  private static final int ENOUGH_CANDIDATES = 40;

  /** A fit on all rows takes 5/4 of a fold's time; the rest is a margin. */
  private static final double FINAL_FIT = 2;

  /** This share of the budget is kept back as well, since short fits vary the most. */
  private static final double SPARE = 0.05;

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
   * @param folds how many of the five folds each candidate was scored on
   */
  public record Result(
      Classifier model,
      Map<String, String> flags,
      Map<String, String> changes,
      List<Candidate> candidates,
      int folds) {}

  private final Method method;
  private final Settings fixed;
  private final int threads;

  /** A search that leaves the {@code fixed} flags as they are. */
  public Tuner(Method method, Map<String, String> fixed, int threads) {
    this.method = method;
    this.fixed =
        new Job(method, Settings.parse(method, fixed), threads, TrainingListener.NONE).given();
    this.threads = threads;
  }

  public Result tune(Dataset data, Duration budget) {
    return tune(data, budget, unused -> true);
  }

  /** The same, with an observer that hears of each candidate and can end the search with false. */
  public Result tune(Dataset data, Duration budget, Predicate<Candidate> observer) {
    return new Run(data, budget).toEnd(observer);
  }

  private final class Run {
    private final Dataset data;
    private final long began = System.nanoTime();
    private final double budget;
    private final Map<String, String> plan = new LinkedHashMap<>();
    private final List<Candidate> candidates = new ArrayList<>();
    private double leftAtPlan;

    Run(Dataset data, Duration budget) {
      this.data = data;
      this.budget = budget.toMillis() / 1e3;
    }

    private double secondsLeft() {
      return budget - (System.nanoTime() - began) / 1e9;
    }

    Result toEnd(Predicate<Candidate> observer) {
      Classifier fallback = new Job(method, fixed, threads, planRecorder()).fit(data);
      double fitSeconds = leftAtPlan - secondsLeft();
      long seed = fixed.over(Settings.paper(method)).get(Setting.SEED);
      double affordable = secondsLeft() / fitSeconds / ENOUGH_CANDIDATES;
      Folds folds =
          Folds.stratified(data, FOLDS, seed)
              .first((int) Math.max(affordable, Math.ceil(ENOUGH_ROWS * FOLDS / data.rows())));
      search(folds, new Neighbourhood(Model.of(fallback), fixed, seed), fitSeconds, observer);
      boolean comparable = !candidates.isEmpty() && candidates.get(0).score().isScored();
      candidates.sort(Comparator.comparing(Candidate::score, Score.BEST_FIRST));
      for (Candidate candidate : comparable ? candidates : List.<Candidate>of()) {
        if (candidate.changes().isEmpty()) {
          break;
        }
        if (candidate.score().seconds() <= secondsLeft()) {
          try {
            Classifier model =
                trainer(candidate.changes(), threads, () -> secondsLeft() > 0).fit(data);
            return new Result(
                model,
                flags(candidate.changes()),
                candidate.changes(),
                List.copyOf(candidates),
                folds.count());
          } catch (DivergenceException | CancellationException | InvalidDataException ignored) {
            // The next best takes its place.
            Team.checkInterrupt();
          }
        }
      }
      return new Result(
          fallback, flags(Map.of()), Map.of(), List.copyOf(candidates), folds.count());
    }

    /**
     * Scores the default settings and then their neighbours, while the best can still be trained.
     */
    private void search(
        Folds folds,
        Neighbourhood neighbourhood,
        double fitSeconds,
        Predicate<Candidate> observer) {
      CrossValidation validation = new CrossValidation(folds, threads, true);
      int atOnce =
          threads <= folds.count()
              ? (folds.count() % threads == 0 ? 1 : threads)
              : Maths.ceilDiv(threads, folds.count());
      List<Settings> round = new ArrayList<>(List.of(Settings.NONE));
      Score best = null;
      boolean goOn = true;
      while (goOn) {
        double reserve = SPARE * budget + (best == null ? fitSeconds : FINAL_FIT * best.seconds());
        for (int i = round.size(); i < atOnce; i++) {
          neighbourhood.next().ifPresent(round::add);
        }
        if (round.isEmpty() || secondsLeft() <= reserve) {
          return;
        }
        List<Score> scores =
            validation.score(
                round.stream()
                    .map(changes -> trainer(changes.flags(), 1, () -> secondsLeft() > reserve))
                    .toList());
        for (int i = 0; i < round.size(); i++) {
          Score score = scores.get(i);
          candidates.add(new Candidate(round.get(i).flags(), score));
          goOn &= observer.test(candidates.get(candidates.size() - 1));
          if (best == null
              || Score.BEST_FIRST.compare(score, best) < 0
                  && FINAL_FIT * score.seconds() < secondsLeft()) {
            best = score;
            neighbourhood.centreOn(round.get(i));
          }
        }
        goOn &= candidates.get(0).score().isScored();
        round.clear();
      }
    }

    private Map<String, String> flags(Map<String, String> changes) {
      Map<String, String> flags = new LinkedHashMap<>(plan);
      flags.putAll(changes);
      return flags;
    }

    /** A trainer that gives up once it is no longer in time. */
    private Trainer trainer(Map<String, String> changes, int cores, BooleanSupplier inTime) {
      TrainingListener watch =
          new TrainingListener() {
            @Override
            public boolean onEpoch(Epoch epoch) {
              return true;
            }

            @Override
            public boolean onProgress(double done, Supplier<TrainingState> state) {
              if (done < 1 && !inTime.getAsBoolean()) {
                throw new CancellationException();
              }
              return true;
            }
          };
      Trainer trainer = Trainer.of(method, flags(changes), cores, watch);
      return rows -> {
        if (!inTime.getAsBoolean()) {
          throw new CancellationException();
        }
        return trainer.fit(rows);
      };
    }

    private TrainingListener planRecorder() {
      return new TrainingListener() {
        @Override
        public boolean onEpoch(Epoch epoch) {
          return true;
        }

        @Override
        public void onPlan(Map<String, String> flags) {
          plan.putAll(flags);
          leftAtPlan = secondsLeft();
        }
      };
    }
  }
}
