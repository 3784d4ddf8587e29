package org.polytron.internal.recipe;

import java.util.Collection;
import java.util.List;
import org.polytron.data.Scale;
import org.polytron.internal.math.Maths;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Optimizer;
import org.polytron.train.Schedule;

/** How the settings that a caller gives meet a candidate's own. */
final class GivenSettings {

  private static final Settings OFF = Settings.paper(Method.CCE);

  private GivenSettings() {}

  /**
   * In how many ways a candidate lacks what is asked for. One that cannot take the settings at all
   * is the farthest.
   */
  static int distance(Settings own, Settings given) {
    if (CceStart.conflict(over(own, given, false)) != null) {
      return Integer.MAX_VALUE;
    }
    boolean oneNeuron = given.is(Setting.NEURONS, PerClass.of(1));
    int distance = oneNeuron && !own.is(Setting.NEURONS, PerClass.of(1)) ? 1 : 0;
    for (Setting<?> part : Candidate.parts()) {
      distance += given.has(part) && has(given, part) && !has(own, part) ? 1 : 0;
    }
    // A candidate can do without any other part.
    return distance + (given.is(Setting.HIDDEN, List.of()) && has(own, Setting.HIDDEN) ? 1 : 0);
  }

  /**
   * The given settings over a candidate's. Among several candidates each keeps its kind, so a part
   * reaches only those that have it.
   */
  static Settings over(Settings own, Settings given, boolean amongOthers) {
    return given
        .only(setting ->
            !setting.equals(Setting.CANDIDATES)
                && !(amongOthers && Candidate.parts().contains(setting) && !has(own, setting)))
        .over(dependents(own, given));
  }

  /** Refuses a part that was asked for and that no candidate has. */
  static void checkReached(Settings given, Collection<Settings> candidates) {
    for (Setting<?> part : Candidate.parts()) {
      if (given.has(part)
          && has(given, part)
          && candidates.stream().noneMatch(own -> has(own, part))) {
        throw new InvalidSettingException(
            part.name()
                + ": among several candidates each keeps its kind, and none of these has that; name just one");
      }
    }
  }

  private static boolean has(Settings settings, Setting<?> part) {
    return !settings.get(part).equals(OFF.get(part));
  }

  /** Some defaults mean something only beside another setting, and follow it if that is given. */
  private static Settings dependents(Settings own, Settings given) {
    Settings settings = own;
    // SGD's own rate suits only rows of length 1.
    boolean longRows =
        own.is(Setting.OPTIMIZER, Optimizer.SGD)
            && !List.of(Scale.WORDS, Scale.TFIDF, Scale.WIDE)
                .contains(given.over(own).get(Setting.SCALE));
    Optimizer optimizer =
        longRows && !given.has(Setting.OPTIMIZER)
            ? Optimizer.ADAM
            : given.over(own).get(Setting.OPTIMIZER);
    if (longRows || !own.is(Setting.OPTIMIZER, optimizer)) {
      settings = Candidates.under(optimizer, own, given);
    }
    if (optimizer == Optimizer.MUON && given.has(Setting.BATCH)) {
      // Its steps are as long however few rows they rest on.
      double share = Math.min(1, (double) given.get(Setting.BATCH) / settings.get(Setting.BATCH));
      settings =
          settings.with(
              Setting.RATE,
              Maths.round(settings.get(Setting.RATE) * Math.sqrt(share), 2).doubleValue());
    }
    if (given.has(Setting.RATE_DECAY)) {
      settings = settings.with(Setting.SCHEDULE, Schedule.GEOMETRIC);
    }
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
    return settings;
  }
}
