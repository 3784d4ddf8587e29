package org.polytron.internal.recipe;

import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.lvq.LvqLearner;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.FineTuning;
import org.polytron.train.Init;
import org.polytron.train.Recipe;

/** Chooses the settings of LVQ that the caller left open. */
final class LvqRecipe {
  private LvqRecipe() {}

  static Start start(Settings given, ColumnStatistics statistics, ClassTotals totals) {
    Settings settings =
        given.over(
            given.is(Setting.RECIPE, Recipe.PAPER)
                ? Settings.paper(Method.LVQ)
                : defaults(statistics));
    EncodedData source =
        new EncodedData(
            statistics.data(), ScalingFitter.fit(settings.get(Setting.SCALE), statistics));
    return new Start(source, new Rule(Method.LVQ), LvqLearner.start(source, totals, settings));
  }

  /** About a prototype for four rows, up to 32 a class and a few million weights in all. */
  private static Settings defaults(ColumnStatistics statistics) {
    Dataset data = statistics.data();
    long affordable = Math.min(data.rows() / 4, (1 << 22) / data.features());
    return Settings.paper(Method.LVQ)
        .with(Setting.RECIPE, Recipe.DEFAULT)
        .with(Setting.SCALE, Profile.of(statistics).scale())
        .with(Setting.FINE_TUNING, FineTuning.LVQ3)
        .with(Setting.INIT, Init.KMEANS)
        .with(Setting.NEURONS, PerClass.of(Math.clamp(affordable / data.labels().size(), 1, 32)))
        .with(Setting.EPOCHS, Math.clamp(300_000 / data.rows(), 3, 50));
  }
}
