package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.polytron.data.Scale;
import org.polytron.internal.fit.FoldPlan;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.network.NetworkLearner;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;
import org.polytron.train.Schedule;

/**
 * Decides which members a CCE run trains: the candidates that suit the data and the given settings,
 * and as many members of each as a budget allows.
 *
 * @param candidates each one's complete settings
 */
record Lineup(List<Settings> candidates) {
  /** For all members together, in the units of {@link Cost}. A quarter admits the candidates. */
  private static final double BUDGET = 4e10;

  private static final int MOST_MEMBERS = 5;

  /** A fold of this many rows tells epochs and candidates apart. */
  private static final int ENOUGH_ROWS = 2500;

  /** With fewer rows in a fold, the best epoch is a matter of chance. */
  private static final int FEWEST_JUDGING_ROWS = 15;

  static Lineup of(Settings given, Cost cost, RunData data) {
    boolean named = !given.getOrOff(Setting.CANDIDATES).isEmpty();
    if (given.is(Setting.RECIPE, Recipe.PAPER) && !named) {
      Settings paper = given.over(Settings.paper(Method.CCE));
      boolean folded = paper.get(Setting.MEMBERS) > 1 || paper.get(Setting.REFIT);
      return new Lineup(
          List.of(
              validated(paper, given, folded ? folds(paper.get(Setting.MEMBERS), data) : 0, data)));
    }
    Profile profile = Profile.of(cost.statistics());
    Candidates table = new Candidates(profile, cost);
    List<Candidate> names = named ? given.get(Setting.CANDIDATES) : suiting(table.likely(), given);
    double spent = 0;
    // A costly first candidate leaves room for cheap ones, which may still beat it.
    double room = 0;
    Map<Candidate, Settings> chosen = new EnumMap<>(Candidate.class);
    for (Candidate name : names) {
      Settings settings = adapted(table.sized(name), given, names.size() > 1);
      double price = cost.ofRun(settings);
      room = chosen.isEmpty() ? Math.max(BUDGET / 4, 1.25 * price) : room;
      if (named || spent + price <= room) {
        chosen.put(name, settings);
        spent += price;
      }
    }
    boolean refit = chosen.values().stream().anyMatch(settings -> settings.get(Setting.REFIT));
    boolean single = refit || stopsOnValidation(given, data) || given.is(Setting.FOLDS, 0);
    int useful = Math.min(cost.usefulMembers(chosen.size()), MOST_MEMBERS);
    int affordable = single ? 1 : Maths.clamp((long) (BUDGET / spent), 1, useful);
    int members = given.has(Setting.MEMBERS) ? given.get(Setting.MEMBERS) : affordable;
    List<Settings> lineup = new ArrayList<>();
    for (Settings settings : chosen.values()) {
      lineup.add(
          validated(settings.with(Setting.MEMBERS, members), given, folds(members, data), data));
    }
    if (!named && lineup.get(0).get(Setting.FOLDS) == 0 && data.validation() == null) {
      // Nothing could choose among them.
      lineup.removeIf(settings -> !settings.is(Setting.CANDIDATES, names.subList(0, 1)));
    }
    return new Lineup(lineup);
  }

  /** Leaves out the candidates that the given settings would turn into another. */
  private static List<Candidate> suiting(List<Candidate> likely, Settings given) {
    List<Candidate> suiting = new ArrayList<>(likely);
    boolean words = List.of(Candidate.WORDS, Candidate.WIDE).contains(likely.get(0));
    boolean oneNeuron = given.is(Setting.NEURONS, PerClass.of(1));
    boolean plain =
        given.is(Setting.OPTIMIZER, Optimizer.SGD)
            || given.is(Setting.OPTIMIZER, Optimizer.PA)
            || given.is(Setting.INIT, Init.KMEANS)
            || given.getOrOff(Setting.METRIC) != Metric.NONE;
    if (!given.getOrOff(Setting.HIDDEN).isEmpty()) {
      return List.of(
          likely.contains(Candidate.HIDDEN) || likely.contains(Candidate.WIDE)
              ? Candidate.HIDDEN
              : Candidate.SMOOTH);
    } else if (given.getOrOff(Setting.BINS) > 0 || given.getOrOff(Setting.GAIN_RATE) > 0) {
      return given.has(Setting.HIDDEN) || oneNeuron
          ? List.of(Candidate.LAYER)
          : List.of(Candidate.HIDDEN, Candidate.LAYER);
    } else if (oneNeuron || plain) {
      return List.of(words ? likely.get(0) : oneNeuron ? Candidate.LINEAR : Candidate.CENTRES);
    }
    if (given.has(Setting.HIDDEN)) {
      suiting.removeAll(List.of(Candidate.HIDDEN, Candidate.SMOOTH));
    }
    if (given.has(Setting.NEURONS)) {
      suiting.remove(Candidate.LINEAR);
    }
    return suiting;
  }

  /** The given settings over a candidate's own, some of which then make way for them. */
  private static Settings adapted(Settings own, Settings given, boolean amongOthers) {
    Settings settings = own;
    if (given.has(Setting.OPTIMIZER) && !own.is(Setting.OPTIMIZER, given.get(Setting.OPTIMIZER))) {
      settings =
          Candidates.settings(
              own,
              switch (given.get(Setting.OPTIMIZER)) {
                case ADAM -> "batch 128, rate 0.1";
                case SGD -> "batch 16, rate 0.1";
                case PA -> "batch 1, rate 0.1, weight-decay 0";
              });
    } else if (own.is(Setting.OPTIMIZER, Optimizer.SGD)
        && given.has(Setting.SCALE)
        && !List.of(Scale.WORDS, Scale.TFIDF, Scale.WIDE).contains(given.get(Setting.SCALE))) {
      // SGD's rate suits only rows of length 1.
      settings =
          Candidates.settings(
              own,
              given.has(Setting.OPTIMIZER) ? "rate 0.1" : "optimizer adam, batch 128, rate 0.1");
    }
    settings = given.has(Setting.SCALE) ? settings.with(Setting.BINS, 0) : settings;
    settings =
        given.has(Setting.RATE_DECAY)
            ? settings.with(Setting.SCHEDULE, Schedule.GEOMETRIC)
            : settings;
    if (given.has(Setting.NEURONS)) {
      // Neurons that start alike would stay alike.
      settings =
          settings
              .with(Setting.ROWS_PER_NEURON, 0)
              .with(Setting.INIT_SCALE, Math.max(0.01, own.get(Setting.INIT_SCALE)));
    }
    if (given.has(Setting.INIT) && !own.is(Setting.INIT, given.get(Setting.INIT))) {
      settings = settings.with(Setting.INIT_SCALE, given.is(Setting.INIT, Init.KMEANS) ? 8 : 0.01);
    }
    // Among others, a candidate keeps its kind: these change it only where it has them.
    List<Setting<?>> lacking =
        new ArrayList<>(
            amongOthers ? List.of(Setting.HIDDEN, Setting.BINS, Setting.GAIN_RATE) : List.of());
    lacking.removeIf(own.unlike(Settings.paper(Method.CCE))::has);
    lacking.add(Setting.CANDIDATES);
    Settings asked = given.only(setting -> !lacking.contains(setting));
    boolean hasOwnMetric = !given.has(Setting.SCALE) && !NetworkLearner.trains(asked);
    return asked.over(hasOwnMetric ? settings : settings.with(Setting.METRIC, Metric.NONE));
  }

  /** Several members hold out all rows between them. A few hold out only what tells enough. */
  static int folds(int members, RunData data) {
    long rows = data.training().rows();
    return members >= MOST_MEMBERS
        ? members
        : Maths.clamp(
            rows / Maths.clamp(rows / 50, ENOUGH_ROWS, 10L * ENOUGH_ROWS), MOST_MEMBERS, 100_000);
  }

  private static boolean stopsOnValidation(Settings given, RunData data) {
    return given.getOrOff(Setting.PATIENCE) > 0 && data.validation() != null;
  }

  /** Settles the folds, as far as the data allows them, and the patience that goes with them. */
  static Settings validated(Settings settings, Settings given, int usualFolds, RunData data) {
    if (given.is(Setting.FOLDS, 1)) {
      throw new InvalidSettingException("folds: expected 0, or 2 or more, found 1");
    }
    Settings folded =
        given.has(Setting.FOLDS)
            ? settings
            : settings.with(Setting.FOLDS, stopsOnValidation(given, data) ? 0 : usualFolds);
    FoldPlan plan = data.plan(folded);
    boolean judged =
        plan != null && plan.size(0) >= FEWEST_JUDGING_ROWS && !settings.get(Setting.REFIT);
    int usualPatience = judged ? Math.max(4, settings.get(Setting.EPOCHS) / 5) + 1 : 0;
    int patience = given.has(Setting.PATIENCE) ? given.get(Setting.PATIENCE) : usualPatience;
    return (plan == null ? folded.with(Setting.FOLDS, 0).with(Setting.REFIT, false) : folded)
        .with(Setting.PATIENCE, patience);
  }
}
