package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.parallel.Stretch;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Design;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Classifier;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingListener;

/**
 * The epoch loop of every method: progress, validation, early stopping, states and cancelling. All
 * members go through an epoch together, and share the threads.
 */
public final class Fit {

  private final RunState start;
  private final RunData data;
  private final TrainingListener listener;
  private final Team team;
  private final List<Trainee> trainees = new ArrayList<>();
  private final List<Epoch> history;

  /** In rows. */
  private final Stretch stretch;

  private List<Trainee> active = List.of();

  /**
   * The active members with small steps, and those with large ones. Each kind has all the threads
   * in its turn.
   */
  private Collection<List<Trainee>> waves = List.of();

  private long epochNanos;

  private Fit(RunState start, RunData data, TrainingListener listener, Team team) {
    this.start = start;
    this.data = data;
    this.listener = listener;
    this.team = team;
    this.stretch = new Stretch(data.training().rows());
    this.history = new ArrayList<>(start.history());
  }

  /** Takes a run to its end, or to where the listener cancels it. */
  public static Classifier toEnd(
      RunState start,
      Learner.Factory learners,
      RunData data,
      TrainingListener listener,
      int threads) {
    try (Team team = new Team(threads)) {
      Fit fit = new Fit(start, data, listener, team);
      try {
        for (MemberState member : start.members()) {
          long alike =
              start.members().stream()
                  .filter(other -> hasLargeSteps(other.design()) == hasLargeSteps(member.design()))
                  .count();
          fit.trainees.add(
              new Trainee(
                  start.outline(), member, learners, data, (int) Math.max(1, threads / alike)));
        }
        return fit.toEnd();
      } finally {
        fit.trainees.forEach(Trainee::close);
      }
    }
  }

  private static boolean hasLargeSteps(Design design) {
    return Learner.isLarge(design.settings().getOrOff(Setting.BATCH));
  }

  private Classifier toEnd() {
    listener.onPlan(start.plan().flags());
    findActive();
    boolean goOn = true;
    while (goOn && !active.isEmpty()) {
      goOn = !takeStretch() || listener.onEpoch(endEpoch());
      goOn &=
          listener.onProgress(
              done(), () -> start.with(trainees.stream().map(Trainee::state).toList(), history));
    }
    Choice choice = new Choice(start, trainees, Math.max(1, history.size()), team);
    TrainingListener.Outcome outcome = choice.outcome(data.validation());
    listener.onOutcome(outcome);
    return choice.model(outcome).classifier();
  }

  private void findActive() {
    active = new ArrayList<>(trainees);
    active.removeIf(trainee -> !trainee.trainsAfter(history.size()));
    waves =
        active.stream()
            .collect(Collectors.partitioningBy(trainee -> hasLargeSteps(trainee.design)))
            .values();
  }

  /** Returns whether the epoch has ended. The clock decides where stretches end, and no weight. */
  private boolean takeStretch() {
    long began = System.nanoTime();
    AtomicInteger ended = new AtomicInteger();
    for (List<Trainee> wave : waves) {
      team.run(
          wave.size(),
          (i, thread) ->
              ended.addAndGet(wave.get(i).advance(history.size(), stretch.size()) ? 1 : 0));
    }
    long elapsed = System.nanoTime() - began;
    epochNanos += elapsed;
    stretch.took(elapsed);
    return ended.get() == active.size();
  }

  /** An epoch's figures are means over the members that took part. */
  private Epoch endEpoch() {
    int number = history.size() + 1;
    @Nullable Assessment[] results = new Assessment[active.size()];
    team.run(results.length, (i, thread) -> results[i] = active.get(i).endEpoch(number));
    double loss = 0;
    double validationLoss = 0;
    double accuracy = 0;
    int validated = 0;
    for (int i = 0; i < results.length; i++) {
      loss += active.get(i).epochLoss() / results.length;
      Assessment result = results[i];
      if (result != null) {
        validationLoss += result.meanLoss();
        accuracy += result.accuracy();
        validated++;
      }
    }
    boolean hasLoss = start.outline().rule().method().hasProbabilities();
    Epoch epoch =
        new Epoch(
            number,
            loss,
            epochNanos / 1e6,
            known(hasLoss ? validationLoss / validated : Double.NaN),
            known(accuracy / validated));
    history.add(epoch);
    epochNanos = 0;
    findActive();
    return epoch;
  }

  private static OptionalDouble known(double value) {
    return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
  }

  private double done() {
    double left = 0;
    for (Trainee trainee : active) {
      left += (1 - trainee.done()) / trainees.size();
    }
    return Math.max(0, 1 - left);
  }
}
