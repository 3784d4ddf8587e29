package org.polytron.train;

import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.math.Maths;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Limits;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/**
 * Trains prototypes by Kohonen's learning vector quantisation, with LVQ-PAK's constants: OLVQ1 for
 * 40 steps a prototype, then LVQ1 or LVQ3 with a rate that falls in a line to zero. Each step needs
 * the one before, so training takes one thread.
 */
public final class LvqTrainer implements Trainer {
  /** The protocol of the CCE paper's Table 1: as many prototypes and epochs as CCE has. */
  private static final Settings PAPER =
      Settings.PAPER
          .only(
              Setting.RECIPE,
              Setting.SCALE,
              Setting.NEURONS,
              Setting.INIT,
              Setting.EPOCHS,
              Setting.CLASS_WEIGHTS,
              Setting.VALIDATION_SHARE,
              Setting.PATIENCE,
              Setting.SEED)
          .with(Setting.RATE, 0.03)
          .with(Setting.FINE_TUNING, FineTuning.LVQ1);

  private final BaselineFit fit;

  private LvqTrainer(BaselineFit fit) {
    this.fit = fit;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The settings that were given, by the names that {@link Builder#set} takes. */
  public Map<String, String> flags() {
    return fit.given().flags();
  }

  @Override
  public Classifier fit(Dataset data) {
    return fit.run(data, this::start);
  }

  private BaselineLearner start(Dataset data, ClassTotals totals) {
    ColumnStatistics statistics = new ColumnStatistics(data);
    Settings settings =
        fit.given()
            .over(fit.given().is(Setting.RECIPE, Recipe.PAPER) ? PAPER : defaults(statistics));
    double[] asked =
        PerClass.parse(settings.text(Setting.NEURONS))
            .resolve(Setting.NEURONS, data.labels(), PAPER.count(Setting.NEURONS));
    int[] counts = new int[asked.length];
    long prototypes = 0;
    for (int k = 0; k < counts.length; k++) {
      counts[k] = Maths.clamp(totals.rows()[k], 1, (int) asked[k]);
      prototypes += counts[k];
    }
    Limits.checkWeights(data.features(), prototypes, 4);
    return new LvqLearner(
        new ScaledData(
            data, ScalingFitter.fit(settings.choice(Setting.SCALE, Scale.class), statistics)),
        settings,
        NeuronLayout.of(counts),
        totals.classWeights(settings, data.labels()));
  }

  /** About a prototype for four rows, up to 32 a class and a few million weights in all. */
  private static Settings defaults(ColumnStatistics statistics) {
    Dataset data = statistics.data();
    long affordable = Math.min(data.rows() / 4, (1 << 22) / data.features());
    return PAPER
        .with(Setting.RECIPE, Recipe.DEFAULT)
        .with(Setting.SCALE, Profile.of(statistics).scale())
        .with(Setting.FINE_TUNING, FineTuning.LVQ3)
        .with(Setting.INIT, Init.KMEANS)
        .with(Setting.NEURONS, Maths.clamp(affordable / data.labels().size(), 1, 32))
        .with(Setting.EPOCHS, Maths.clamp(300_000 / data.rows(), 3, 50));
  }

  /** Collects settings. */
  public static final class Builder extends BaselineBuilder<Builder> {
    private Builder() {
      super(Method.LVQ, PAPER);
    }

    /** Prototypes a class. No class gets more than it has rows. */
    public Builder neuronsPerClass(int prototypes) {
      return with(Setting.NEURONS, Integer.toString(prototypes));
    }

    /** Prototypes by label. A class that is not named gets six. */
    public Builder neuronsPerClass(Map<String, Integer> prototypes) {
      return with(Setting.NEURONS, PerClass.format(prototypes));
    }

    /** Starts the prototypes at rows drawn uniformly, or at k-means centres. */
    public Builder init(Init init) {
      return with(Setting.INIT, Setting.spell(init));
    }

    public Builder fineTuning(FineTuning rule) {
      return with(Setting.FINE_TUNING, Setting.spell(rule));
    }

    @Override
    public LvqTrainer build() {
      return new LvqTrainer(fit());
    }

    @Override
    Builder self() {
      return this;
    }
  }
}
