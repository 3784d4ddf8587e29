package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.polytron.internal.fit.FoldPlan;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Recipe;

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

  /** Members differ less the more rows they have, so together they need only about this many. */
  private static final double MEMBER_ROWS = 4e4;

  /** A fold of this many rows tells epochs and candidates apart. */
  private static final int ENOUGH_ROWS = 2500;

  /** With fewer rows in a fold, the best epoch is a matter of chance. */
  private static final int FEWEST_JUDGING_ROWS = 15;

  /** One candidate of each kind, for settings that the likely ones do not suit. */
  private static final List<Candidate> USUAL =
      List.of(Candidate.HIDDEN, Candidate.LAYER, Candidate.CENTRES, Candidate.LINEAR);

  static Lineup of(Settings given, Cost cost, RunData data) {
    boolean named = !given.getOrOff(Setting.CANDIDATES).isEmpty();
    if (given.is(Setting.RECIPE, Recipe.PAPER) && !named) {
      if (given.has(Setting.EFFORT) && !given.is(Setting.EFFORT, 1.0)) {
        throw new InvalidSettingException(
            "effort: the paper's recipe has no budget to scale; give epochs");
      }
      Settings paper = given.over(Settings.paper(Method.CCE));
      boolean folded = paper.get(Setting.MEMBERS) > 1 || paper.get(Setting.REFIT);
      return new Lineup(
          List.of(
              validated(paper, given, folded ? folds(paper.get(Setting.MEMBERS), data) : 0, data)));
    }
    Profile profile = Profile.of(cost.statistics());
    double effort = given.getOrOff(Setting.EFFORT);
    Map<Candidate, Settings> usual = affordable(given, new Candidates(profile, cost, 1), cost, 1);
    boolean single =
        usual.values().stream().anyMatch(settings -> settings.get(Setting.REFIT))
            || stopsOnValidation(given, data)
            || given.is(Setting.FOLDS, 0);
    // Each member takes the root of the effort, and their number the rest.
    Candidates table =
        new Candidates(
            profile, cost, cost.rows() >= Candidates.VERY_MANY_ROWS ? effort : Math.sqrt(effort));
    Map<Candidate, Settings> chosen = effort == 1 ? usual : affordable(given, table, cost, effort);
    GivenSettings.checkReached(given, chosen.values());
    int members =
        given.has(Setting.MEMBERS)
            ? given.get(Setting.MEMBERS)
            : single ? 1 : members(cost, work(usual, cost), work(chosen, cost) / effort);
    if (members == 1 && effort > 1) {
      table = new Candidates(profile, cost, effort);
      chosen = affordable(given, table, cost, effort);
    }
    List<Settings> lineup = new ArrayList<>();
    for (Settings settings : chosen.values()) {
      lineup.add(
          validated(settings.with(Setting.MEMBERS, members), given, folds(members, data), data));
    }
    if (!named && lineup.get(0).get(Setting.FOLDS) == 0 && data.validation() == null) {
      // Nothing could choose among them.
      Candidate likeliest = suiting(table, given).get(0);
      lineup.removeIf(settings -> !settings.is(Setting.CANDIDATES, List.of(likeliest)));
    }
    return new Lineup(lineup);
  }

  /**
   * From the work of one member of each candidate: at an effort of 1, and for each unit of the
   * given effort.
   */
  private static int members(Cost cost, double usualWork, double unitWork) {
    int useful =
        cost.rows() >= Candidates.VERY_MANY_ROWS
            ? 1
            : Math.clamp(Math.round(MEMBER_ROWS / cost.rows()), 2, MOST_MEMBERS);
    int usual = Math.clamp((long) (BUDGET / usualWork), 1, useful);
    // Each has a fold of its own, which must still tell its best epoch.
    int most = Math.clamp(cost.rows() / (2 * FEWEST_JUDGING_ROWS), usual, 1000);
    return Math.clamp(Math.round(usual * usualWork / unitWork), 1, most);
  }

  /** The candidates that are named, or else those that suit the data and fit the budget. */
  private static Map<Candidate, Settings> affordable(
      Settings given, Candidates table, Cost cost, double effort) {
    boolean named = !given.getOrOff(Setting.CANDIDATES).isEmpty();
    List<Candidate> names = named ? given.get(Setting.CANDIDATES) : suiting(table, given);
    Map<Candidate, Settings> chosen = new EnumMap<>(Candidate.class);
    double room = 0;
    for (Candidate name : names) {
      Settings settings = GivenSettings.over(table.sized(name), given, names.size() > 1);
      double price = cost.ofRun(settings);
      // A costly first candidate leaves room for cheap ones, which may still beat it.
      room = chosen.isEmpty() ? Math.max(effort * BUDGET / 4, 1.25 * price) : room;
      if (named || work(chosen, cost) + price <= room) {
        chosen.put(name, settings);
      }
    }
    return chosen;
  }

  /** That of one member of each. */
  private static double work(Map<Candidate, Settings> candidates, Cost cost) {
    double work = 0;
    for (Settings settings : candidates.values()) {
      work += cost.ofRun(settings);
    }
    return work;
  }

  /**
   * The likely candidates that are of the kind that the given settings ask for. If the likeliest is
   * not, the usual ones of that kind join them; and if none is, the nearest stands in.
   */
  private static List<Candidate> suiting(Candidates table, Settings given) {
    List<Candidate> likely = table.likely();
    ToIntFunction<Candidate> distance = name -> GivenSettings.distance(table.sized(name), given);
    List<Candidate> pool =
        distance.applyAsInt(likely.get(0)) == 0
            ? likely
            : Stream.concat(likely.stream(), USUAL.stream()).distinct().toList();
    List<Candidate> suiting = pool.stream().filter(name -> distance.applyAsInt(name) == 0).toList();
    return suiting.isEmpty()
        ? List.of(Collections.min(pool, Comparator.comparingInt(distance)))
        : suiting;
  }

  /** Several members hold out all rows between them. A few hold out only what tells enough. */
  static int folds(int members, RunData data) {
    long rows = data.training().rows();
    return members >= MOST_MEMBERS
        ? members
        : Math.clamp(
            rows / Math.clamp(rows / 50, ENOUGH_ROWS, 10L * ENOUGH_ROWS), MOST_MEMBERS, 100_000);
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
