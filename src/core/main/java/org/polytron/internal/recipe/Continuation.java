package org.polytron.internal.recipe;

import java.util.List;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.net.Member;
import org.polytron.internal.net.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;

/** The settings of a run that goes on from a model. */
final class Continuation {
  private Continuation() {}

  /** Refuses a given setting that the model has fixed otherwise. */
  static void check(Model model, Settings given) {
    if (given.has(Setting.METRIC) && !given.is(Setting.METRIC, Metric.NONE)) {
      throw new InvalidSettingException("metric: a run that goes on from a model cannot have one");
    }
    for (Member member : model.members()) {
      Settings own = member.design().settings();
      List<Setting<?>> changed = given.only(Setting::isFixedByModel).unlike(own).list();
      if (!changed.isEmpty()) {
        throw new InvalidSettingException(
            changed.get(0).name()
                + " cannot be changed when going on from a model, which has fixed it at "
                + own.text(changed.get(0)));
      }
    }
  }

  /** The given settings over a member's own, less those that belong to one run alone. */
  static Settings inherited(Settings own, Settings given, RunData data) {
    Settings kept =
        own.with(Setting.TEMPERATURE, 1)
            .with(Setting.METRIC, Metric.NONE)
            .with(Setting.VALIDATION_SHARE, 0);
    if (given.is(Setting.RECIPE, Recipe.PAPER)) {
      kept = own.only(Setting::isFixedByModel).over(Settings.paper(Method.CCE));
    } else if (given.is(Setting.OPTIMIZER, Optimizer.PA)) {
      kept = kept.with(Setting.BATCH, 1);
    }
    int folds =
        kept.get(Setting.FOLDS) == 0 || kept.get(Setting.REFIT)
            ? 0
            : Lineup.folds(kept.get(Setting.MEMBERS), data);
    return Lineup.validated(given.over(kept), given, folds, data);
  }
}
