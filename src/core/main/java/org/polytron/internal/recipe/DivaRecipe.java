package org.polytron.internal.recipe;

import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.StartingArrays;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Recipe;

/** Chooses the settings of DIVA that the caller left open. */
final class DivaRecipe {
  private static final Settings DEFAULTS =
      Candidates.settings(
          Settings.paper(Method.DIVA),
          "recipe default, optimizer adam, schedule linear, rate 0.02, init-scale 0, weight-decay 0.01, hidden-dropout 0.2");

  private DivaRecipe() {}

  static Start start(Settings given, ColumnStatistics statistics, ClassTotals totals) {
    Dataset data = statistics.data();
    AamseRecipe.checkSize(
        Method.DIVA,
        given.over(DEFAULTS).get(Setting.HIDDEN).stream().mapToInt(width -> width).max().orElse(0),
        data);
    Settings usual =
        given.is(Setting.RECIPE, Recipe.PAPER)
            ? Settings.paper(Method.DIVA)
            : DEFAULTS
                .with(Setting.SCALE, Profile.of(statistics).scale())
                .with(Setting.BATCH, Math.clamp(data.rows() / 64, 4, 64))
                .with(Setting.EPOCHS, Math.clamp(100_000 / data.rows(), 3, 200));
    Settings settings = given.over(usual);
    if (settings.get(Setting.HIDDEN).isEmpty()) {
      throw new InvalidSettingException(
          "hidden: diva needs a hidden layer; without one, use the method aamse");
    }
    CceStart.check(settings);
    EncodedData source =
        new EncodedData(data, ScalingFitter.fit(settings.get(Setting.SCALE), statistics));
    Design design =
        new Design(settings, NeuronLayout.uniform(data.labels().size(), data.features()));
    double[] classWeights = totals.classWeights(settings, data.labels());
    NamedArrays arrays =
        new StartingArrays(source, design)
            .fresh(k -> totals.weights()[k] * classWeights[k] > 0)
            .put(ClassTotals.WEIGHTS, classWeights);
    return new Start(source, new Rule(Method.DIVA), MemberState.first(design, data.rows(), arrays));
  }
}
