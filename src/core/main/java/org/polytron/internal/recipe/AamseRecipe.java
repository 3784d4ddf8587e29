package org.polytron.internal.recipe;

import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.autoassociator.AamseLearner;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.math.Maths;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.Outputs;
import org.polytron.train.Recipe;
import org.polytron.train.SelfConnections;

/** Chooses the settings of AAMSE that the caller left open. */
final class AamseRecipe {
  private AamseRecipe() {}

  static Start start(Settings given, ColumnStatistics statistics, ClassTotals totals) {
    Dataset data = statistics.data();
    checkSize(Method.AAMSE, data.features(), data);
    boolean paper = given.is(Setting.RECIPE, Recipe.PAPER);
    Settings settings = given.over(paper ? Settings.paper(Method.AAMSE) : defaults(statistics));
    EncodedData source =
        new EncodedData(data, ScalingFitter.fit(settings.get(Setting.SCALE), statistics));
    if (!paper && !given.has(Setting.RATE)) {
      settings =
          settings.with(
              Setting.RATE, safeRate(source, totals.classWeights(settings, data.labels())));
    }
    Rule rule =
        new Rule(
            Method.AAMSE, settings.is(Setting.OUTPUTS, Outputs.LOGISTIC) ? range(source) : null);
    return new Start(source, rule, AamseLearner.start(data, totals, settings));
  }

  /** Refuses a last layer, of so many inputs, that cannot fit. */
  static void checkSize(Method method, int inputs, Dataset data) {
    try {
      Limits.checkWeights(inputs, (long) data.features() * data.labels().size(), 4);
    } catch (InvalidDataException e) {
      throw new InvalidDataException(
          method + " has a neuron for each feature in each class: " + e.getMessage(), e);
    }
  }

  private static Settings defaults(ColumnStatistics statistics) {
    int epochs = Math.clamp(200_000 / statistics.data().rows(), 5, 100);
    return Settings.paper(Method.AAMSE)
        .with(Setting.RECIPE, Recipe.DEFAULT)
        .with(Setting.SCALE, Profile.of(statistics).scale())
        .with(Setting.INIT_SCALE, 0)
        .with(Setting.EPOCHS, epochs)
        .with(Setting.RATE_DECAY, Math.rint(1000 * StrictMath.pow(0.01, 1.0 / epochs)) / 1000)
        .with(Setting.SELF_CONNECTIONS, SelfConnections.OFF);
  }

  /** The rate at which no row's step overshoots. The delta rule is stable up to twice this. */
  private static double safeRate(EncodedData source, double[] classWeights) {
    Batch row = new Batch(source.scaling(), 1);
    double longest = 1;
    for (long i = 0; i < source.data().rows(); i++) {
      source.load(row, i, 1);
      double weight = row.weights()[0] * (float) classWeights[row.classes()[0]];
      longest = Math.max(longest, weight * row.inputs().squaredLength(0));
    }
    if (longest > 1e29) {
      throw new InvalidDataException("the values are too large to reconstruct; choose a scaling");
    }
    return Maths.shortest((float) (1 / longest));
  }

  private static Rule.LogisticRange range(EncodedData source) {
    Batch row = new Batch(source.scaling(), 1);
    float[] values = new float[row.inputs().columns()];
    float low = Float.POSITIVE_INFINITY;
    float high = Float.NEGATIVE_INFINITY;
    for (long i = 0; i < source.data().rows(); i++) {
      source.load(row, i, 1);
      row.inputs().copyRow(0, values, 0);
      for (int j = 0; j < values.length - 1; j++) {
        low = Math.min(low, values[j]);
        high = Math.max(high, values[j]);
      }
    }
    return new Rule.LogisticRange(low, high > low ? high : low + Math.max(1, Math.abs(low)));
  }
}
