package org.polytron.search;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.train.Activation;
import org.polytron.train.DivergenceException;
import org.polytron.train.Epoch;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/**
 * One run of a {@link Tuner}. Where the members of a fit hold out folds, each fit is both a score
 * and a finished model. Other fits are cross-validated, and the best is then trained on all rows.
 */
final class Search {
  private static final int FOLDS = 5;

  /** This many held-out rows tell candidates apart well enough to leave out the other folds. */
  private static final double ENOUGH_ROWS = 5000;

  /** More folds than that needs are used if about this many candidates still fit in the budget. */
  private static final int ENOUGH_CANDIDATES = 40;

  /** A fit on all rows takes 5/4 of a fold's time; the rest is a margin. */
  private static final double FINAL_FIT = 2;

  /** This share of the budget is kept back as well, since short fits vary the most. */
  private static final double SPARE = 0.05;

  /** After an interrupt, the best candidate has this long to be trained. */
  private static final double GRACE_SECONDS = 10;

  /** The settings that decide how much work a run is. */
  private static final List<Setting<?>> WORK =
      List.of(Setting.EFFORT, Setting.EPOCHS, Setting.MEMBERS);

  /**
   * The share of the budget that is left for the larger fit, unless that would be over the most
   * effort.
   */
  private static final double EFFORT_SHARE = 2.0 / 3;

  private static final double MOST_EFFORT = 64;

  /**
   * The larger fit plans for this share of the time that is left, since its work is only about what
   * the effort says.
   */
  private static final double SAFETY = 0.7;

  /** Other folds alone may raise a log loss by this factor. */
  private static final double FOLDS_DIFFER = 1.05;

  /** A fit on all rows. */
  private record Fitted(
      Classifier model,
      TrainingListener.Outcome outcome,
      Map<String, String> changes,
      double seconds) {
    Score score() {
      return Score.of(outcome.evaluation(), seconds);
    }
  }

  private final Job job;
  private final Comparator<Score> bestFirst;
  private final Dataset data;
  private final Predicate<Tuner.Candidate> observer;
  private final List<Tuner.Candidate> candidates = new ArrayList<>();
  private final long began = System.nanoTime();
  private double budget;
  private Settings plan;

  /** Whether the observer has asked for an end. */
  private boolean stopped;

  Search(
      Job job,
      Comparator<Score> bestFirst,
      Dataset data,
      Duration budget,
      Predicate<Tuner.Candidate> observer) {
    this.job = job;
    this.bestFirst = bestFirst;
    this.data = data;
    this.budget = budget.toMillis() / 1e3;
    this.observer = observer;
    this.plan = job.given();
  }

  Tuner.Result toEnd() {
    Fitted first = fit(Map.of(), plan, data, job.threads(), () -> true);
    plan = Settings.parse(job.method(), first.outcome.flags());
    Settings lead = Model.of(first.model).lead().design().settings();
    boolean scales =
        lead.getOrOff(Setting.FOLDS) > 0
            && plan.has(Setting.CANDIDATES)
            && WORK.stream().noneMatch(job.given()::has);
    // What the effort decides is not searched, and that includes a gated layer's width.
    boolean gated = lead.is(Setting.ACTIVATION, Activation.GATED);
    Settings fixed =
        scales
            ? job.given()
                .over(
                    lead.only(setting ->
                        WORK.contains(setting) || (gated && setting.equals(Setting.HIDDEN))))
            : job.given();
    Neighbourhood neighbourhood =
        new Neighbourhood(Model.of(first.model), fixed, lead.get(Setting.SEED));
    if (lead.getOrOff(Setting.FOLDS) > 0) {
      return result(
          searchOutOfFold(first, neighbourhood, scales),
          Math.min(lead.get(Setting.FOLDS), lead.get(Setting.MEMBERS)));
    }
    double affordable = secondsLeft() / first.seconds / ENOUGH_CANDIDATES;
    int folds = 0;
    try {
      Folds split =
          Folds.stratified(data, FOLDS, lead.get(Setting.SEED))
              .first((int) Math.max(affordable, Math.ceil(ENOUGH_ROWS * FOLDS / data.rows())));
      folds = split.count();
      crossValidate(split, neighbourhood, first.seconds);
    } catch (CancellationException interrupted) {
      budget += Math.min(0, GRACE_SECONDS - secondsLeft());
    }
    boolean interrupted = Thread.interrupted();
    try {
      return result(trainBest(first), folds);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Tuner.Result result(Fitted best, int folds) {
    candidates.sort(Comparator.comparing(Tuner.Candidate::score, bestFirst));
    return new Tuner.Result(
        best.model, best.outcome.flags(), best.changes, List.copyOf(candidates), folds);
  }

  /**
   * If the run {@code scales}, the search leaves most of the time for one larger fit of its best
   * settings.
   */
  private Fitted searchOutOfFold(Fitted first, Neighbourhood neighbourhood, boolean scales) {
    Fitted best = first;
    report(Map.of(), first.score());
    while (!stopped && isInTime() && !(scales && isTimeToEnlarge(best))) {
      Optional<Settings> next = neighbourhood.next();
      if (next.isEmpty()) {
        break;
      }
      Fitted fitted = attempt(next.get().flags(), plan);
      if (fitted != null && bestFirst.compare(fitted.score(), best.score()) < 0) {
        best = fitted;
        neighbourhood.centreOn(next.get());
      }
    }
    return scales && !stopped ? enlarged(best) : best;
  }

  private long affordableEffort(Fitted best) {
    return (long) Math.min(MOST_EFFORT, SAFETY * secondsLeft() / best.seconds);
  }

  private boolean isTimeToEnlarge(Fitted best) {
    return affordableEffort(best) >= 2
        && secondsLeft() - best.seconds
            < Math.min(EFFORT_SHARE * budget, MOST_EFFORT * best.seconds / SAFETY);
  }

  private boolean isInTime() {
    return secondsLeft() > SPARE * budget && !Thread.currentThread().isInterrupted();
  }

  /**
   * The best settings at the effort that the time allows, if that is 2 or more. Its score is from
   * other folds, and cannot show what more members gain, so it need not rank first.
   */
  private Fitted enlarged(Fitted best) {
    long effort = affordableEffort(best);
    if (effort < 2 || !isInTime()) {
      return best;
    }
    Map<String, String> changes = new LinkedHashMap<>(best.changes);
    changes.put(Setting.EFFORT.name(), Long.toString(effort));
    Fitted larger = attempt(changes, plan.only(setting -> !setting.equals(Setting.MEMBERS)));
    return larger == null || isClearlyWorse(larger.score(), best.score()) ? best : larger;
  }

  private static boolean isClearlyWorse(Score score, Score other) {
    return score.logLoss().orElse(0) > FOLDS_DIFFER * other.logLoss().orElse(0);
  }

  /** Lists a fit on all rows as a candidate, and returns it unless it failed. */
  private @Nullable Fitted attempt(Map<String, String> changes, Settings others) {
    try {
      Fitted fitted = fit(changes, others, data, job.threads(), this::isInTime);
      report(changes, fitted.score());
      return fitted;
    } catch (DivergenceException
        | CancellationException
        | InvalidDataException
        | InvalidSettingException fault) {
      report(changes, Score.of(fault));
      return null;
    }
  }

  /** Scores the default settings and then their neighbours, while the best can still be trained. */
  private void crossValidate(Folds folds, Neighbourhood neighbourhood, double fitSeconds) {
    int threads = job.threads();
    CrossValidation validation = new CrossValidation(folds, threads, true);
    int atOnce =
        threads <= folds.count()
            ? (folds.count() % threads == 0 ? 1 : threads)
            : Math.ceilDiv(threads, folds.count());
    List<Settings> round = new ArrayList<>(List.of(Settings.NONE));
    Score best = null;
    for (; !stopped; round.clear()) {
      double reserve = SPARE * budget + (best == null ? fitSeconds : FINAL_FIT * best.seconds());
      for (int i = round.size(); i < atOnce; i++) {
        neighbourhood.next().ifPresent(round::add);
      }
      if (round.isEmpty() || secondsLeft() <= reserve) {
        return;
      }
      List<Trainer> trainers = new ArrayList<>();
      for (Settings changes : round) {
        trainers.add(
            rows -> fit(changes.flags(), plan, rows, 1, () -> secondsLeft() > reserve).model);
      }
      List<Score> scores = validation.score(trainers);
      for (int i = 0; i < round.size(); i++) {
        Score score = scores.get(i);
        report(round.get(i).flags(), score);
        if (best == null
            || (bestFirst.compare(score, best) < 0
                && FINAL_FIT * score.seconds() < secondsLeft())) {
          best = score;
          neighbourhood.centreOn(round.get(i));
        }
      }
      stopped |= !candidates.get(0).score().isScored();
    }
  }

  /** The best candidate that ranks above the default and is trained on all rows in time. */
  private Fitted trainBest(Fitted fallback) {
    List<Tuner.Candidate> better = new ArrayList<>(candidates);
    better.removeIf(candidate ->
        !candidates.get(0).score().isScored()
            || bestFirst.compare(candidate.score(), candidates.get(0).score()) >= 0);
    better.sort(Comparator.comparing(Tuner.Candidate::score, bestFirst));
    for (Tuner.Candidate candidate : better) {
      try {
        if (candidate.score().seconds() <= secondsLeft()) {
          return fit(candidate.changes(), plan, data, job.threads(), () -> secondsLeft() > 0);
        }
      } catch (DivergenceException | CancellationException | InvalidDataException _) {
        // The next best takes its place.
      }
    }
    return fallback;
  }

  private void report(Map<String, String> changes, Score score) {
    candidates.add(new Tuner.Candidate(changes, score));
    stopped |= !observer.test(candidates.getLast());
  }

  /** A fit that gives up once it is no longer in time. */
  private Fitted fit(
      Map<String, String> changes,
      Settings others,
      Dataset rows,
      int threads,
      BooleanSupplier inTime) {
    long start = System.nanoTime();
    List<TrainingListener.Outcome> outcomes = new ArrayList<>();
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

          @Override
          public void onOutcome(Outcome outcome) {
            outcomes.add(outcome);
          }
        };
    Classifier model =
        new Job(job.method(), Settings.parse(job.method(), changes).over(others), threads, watch)
            .fit(rows);
    return new Fitted(model, outcomes.get(0), changes, (System.nanoTime() - start) / 1e9);
  }

  private double secondsLeft() {
    return budget - (System.nanoTime() - began) / 1e9;
  }
}
