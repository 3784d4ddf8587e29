package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.polytron.data.Dataset;
import org.polytron.internal.cce.LayerStart;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Member;
import org.polytron.internal.net.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;

/** The start of a run that goes on from a model. */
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

  /** A member's own settings, less those that belong to one run alone. */
  static Settings inherited(Settings own, Settings given) {
    Settings kept =
        own.with(Setting.TEMPERATURE, 1)
            .with(Setting.METRIC, Metric.NONE)
            .with(Setting.VALIDATION_SHARE, 0)
            .with(Setting.PATIENCE, 0);
    return given.over(
        given.is(Setting.RECIPE, Recipe.PAPER)
            ? Settings.paper(Method.CCE)
            : given.is(Setting.OPTIMIZER, Optimizer.PA) ? kept.with(Setting.BATCH, 1) : kept);
  }

  /** Each member starts at its weights, with the settings that {@code choose} makes of its own. */
  static Start start(
      Model model, Dataset data, ClassTotals totals, long rows, UnaryOperator<Settings> choose) {
    model.encoder().schema().checkAccepts(data.schema());
    List<MemberState> members = new ArrayList<>();
    for (Member member : model.members()) {
      Settings own = member.design().settings();
      Design design =
          member.design().with(own.only(Setting::isFixedByModel).over(choose.apply(own)));
      ScaledData source = new ScaledData(data, model.encoding(design).scaling());
      members.add(new LayerStart(source, null, totals, rows).at(design, member.layers().get(0)));
    }
    return new Start(model.encoder(), model.rule(), members);
  }
}
