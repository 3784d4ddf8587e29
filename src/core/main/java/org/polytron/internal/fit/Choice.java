package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Scoreboard;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.TrainingListener;

/**
 * Makes one model of a run's members, by rows that they never trained on: a temperature for each
 * candidate, the candidates to keep, and their shares.
 */
final class Choice {
  /** Temperatures are powers of this. */
  private static final double RATIO = 1.15;

  private static final int MOST_POWER = 16;

  /** The rows of each member's fold that its temperature is fitted on. */
  private static final int TEMPERATURE_ROWS = 2048;

  private final RunState start;
  private final Team team;
  private final List<Trainee> trainees;

  /** Each trainee's member; null once it has been dropped. */
  private final @Nullable Member[] members;

  /** For each candidate, the places of its members among the trainees. */
  private final Map<String, List<Integer>> candidates = new LinkedHashMap<>();

  Choice(RunState start, List<Trainee> trainees, int epoch, Team team) {
    this.start = start;
    this.team = team;
    this.trainees = trainees;
    this.members = new Member[trainees.size()];
    for (int i = 0; i < members.length; i++) {
      members[i] = trainees.get(i).member(epoch);
      candidates
          .computeIfAbsent(trainees.get(i).design.candidate(), name -> new ArrayList<>())
          .add(i);
    }
    boolean chooses =
        !start.plan().getOrOff(Setting.CANDIDATES).isEmpty() && trainees.get(0).judge != null;
    if (chooses && !start.plan().has(Setting.TEMPERATURE)) {
      candidates.values().forEach(this::temper);
    }
    if (chooses && candidates.size() > 1) {
      blend();
    }
  }

  private Member member(int i) {
    return Objects.requireNonNull(members[i]);
  }

  private boolean isRefit(int i) {
    Design design = trainees.get(i).design;
    return design.number() >= design.settings().getOrOff(Setting.MEMBERS);
  }

  /** How each of a candidate's members does on at most so many of the rows that judge it. */
  private List<Assessment> assess(List<Integer> places, double temperature, long most) {
    List<Integer> judged = places.stream().filter(i -> !isRefit(i)).toList();
    Assessment[] results = new Assessment[judged.size()];
    team.run(
        results.length,
        (task, thread) -> {
          Trainee trainee = trainees.get(judged.get(task));
          EncodedData all = Objects.requireNonNull(trainee.judge);
          long rows = all.data().rows();
          results[task] =
              trainee.assess(
                  member(judged.get(task)),
                  rows <= most ? all : all.select(most, new Permutation(rows, 0)),
                  temperature);
        });
    return List.of(results);
  }

  /** Walks from 1 for as long as the loss falls. */
  private void temper(List<Integer> places) {
    int best = 0;
    double lowest = temperedLoss(places, 0);
    for (int direction = 1; direction >= -1 && best == 0; direction -= 2) {
      for (double loss;
          Math.abs(best) < MOST_POWER
              && (loss = temperedLoss(places, best + direction)) < lowest; ) {
        best += direction;
        lowest = loss;
      }
    }
    for (int i : places) {
      members[i] = best == 0 ? member(i) : member(i).tempered(temperature(best));
    }
  }

  /** The first term keeps the temperature at 1 where a few rows cannot show a better one. */
  private double temperedLoss(List<Integer> places, int power) {
    double total = 0.1 * Math.abs(power);
    for (Assessment result : assess(places, temperature(power), TEMPERATURE_ROWS)) {
      total += result.weightedLoss(Trainee.WORST_LOSS);
    }
    return total;
  }

  private static double temperature(int power) {
    return Maths.round(StrictMath.pow(RATIO, power), 3).doubleValue();
  }

  private void blend() {
    List<List<Integer>> groups = List.copyOf(candidates.values());
    float[][] losses = new float[groups.size()][0];
    float[] weights = new float[0];
    for (int c = 0; c < losses.length; c++) {
      for (Assessment result : assess(groups.get(c), 1, Long.MAX_VALUE)) {
        losses[c] = join(losses[c], result.losses());
        weights = c == 0 ? join(weights, result.weights()) : weights;
      }
    }
    double[] mixed = new Blend(losses, weights).shares();
    for (int c = 0; c < mixed.length; c++) {
      for (int i : groups.get(c)) {
        Design design = member(i).design();
        double share = mixed[c] / (isRefit(i) ? 1 : design.settings().get(Setting.MEMBERS));
        members[i] =
            share == 0
                ? null
                : new Member(
                    design.with(design.encoding(), Math.min(1, share)), member(i).layers());
      }
    }
    candidates.values().removeIf(places -> members[places.get(0)] == null);
  }

  private static float[] join(float[] first, float[] second) {
    float[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /**
   * The members of the model. Where one was fitted anew to all rows, it stands for its candidate.
   */
  private List<Member> kept() {
    List<Member> kept = new ArrayList<>();
    for (List<Integer> places : candidates.values()) {
      int last = places.getLast();
      boolean refit = isRefit(last) && !trainees.get(places.get(0)).keepsItsStart();
      for (int i : refit ? List.of(last) : isRefit(last) ? places.subList(0, 1) : places) {
        kept.add(member(i));
      }
    }
    return kept;
  }

  /** What was chosen, and its score: the model's on validation data, or else out of fold. */
  TrainingListener.Outcome outcome(@Nullable Dataset validation) {
    Model model = start.outline().keeping(kept());
    Map<String, Double> shares = new LinkedHashMap<>();
    for (Member member : model.members()) {
      shares.merge(member.design().candidate(), (double) member.design().share(), Double::sum);
    }
    shares.remove("");
    Settings flags = start.plan();
    if (!flags.getOrOff(Setting.CANDIDATES).isEmpty()) {
      // A part that reached only dropped candidates would, in a repeat, reach one that is left
      // alone.
      Settings plan = flags;
      flags =
          plan.only(setting ->
                  !Candidate.parts().contains(setting)
                      || model.members().stream()
                          .anyMatch(member ->
                              member.design().settings().get(setting).equals(plan.get(setting))))
              .parse(Setting.CANDIDATES, String.join(",", shares.keySet()));
    }
    Optional<Scoreboard> scores =
        validation == null ? outOfFold() : Optional.of(score(model, validation, team.size()));
    return new TrainingListener.Outcome(flags.flags(), shares, scores.map(Scoreboard::result));
  }

  private static Scoreboard score(Model model, Dataset rows, int threads) {
    return new Scoreboard(model, model.positive(null)).add(model.classifier(), rows, threads);
  }

  /** Each fold, scored by the blend of the members that held it out. */
  private Optional<Scoreboard> outOfFold() {
    Map<Integer, List<Integer>> byNumber = new TreeMap<>();
    for (int i = 0; i < members.length; i++) {
      if (members[i] != null && trainees.get(i).fold != null) {
        byNumber.computeIfAbsent(member(i).design().number(), number -> new ArrayList<>()).add(i);
      }
    }
    List<List<Integer>> folds = List.copyOf(byNumber.values());
    Scoreboard[] scores = new Scoreboard[folds.size()];
    team.run(
        scores.length,
        (f, thread) -> {
          Model model = start.outline().keeping(folds.get(f).stream().map(this::member).toList());
          Dataset rows = Objects.requireNonNull(trainees.get(folds.get(f).get(0)).fold).data();
          scores[f] = score(model, rows, Math.max(1, team.size() / scores.length));
        });
    return Stream.of(scores).reduce(Scoreboard::add);
  }

  /** The model, with the outcome in its record. */
  Model model(TrainingListener.Outcome outcome) {
    Model model = start.model(kept());
    Map<String, String> record = new LinkedHashMap<>(model.provenance());
    outcome
        .accuracy()
        .ifPresent(
            value -> record.put("validation-accuracy", Maths.round(value, 5).toPlainString()));
    outcome
        .logLoss()
        .ifPresent(value ->
            record.put(
                "validation-log-loss",
                Double.isFinite(value) ? Maths.round(value, 5).toPlainString() : "Infinity"));
    return model.recording(record);
  }
}
