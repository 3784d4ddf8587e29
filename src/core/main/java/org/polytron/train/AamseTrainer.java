package org.polytron.train;

import java.util.List;
import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.math.Maths;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Limits;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ModelParts.LogisticRange;

/**
 * Trains Conaway and Kurtz's divergent autoassociator: each class learns to reconstruct its own
 * rows, and a row gets the class that reconstructs it best. The layer has features x features
 * weights a class. The same data and settings give the same weights on any number of threads.
 */
public final class AamseTrainer implements Trainer {
  /** The protocol of the CCE paper's Table 1, at the lowest of its rates. */
  private static final Settings PAPER =
      Settings.PAPER
          .only(
              Setting.RECIPE,
              Setting.SCALE,
              Setting.INIT_SCALE,
              Setting.EPOCHS,
              Setting.BATCH,
              Setting.RATE_DECAY,
              Setting.CLASS_WEIGHTS,
              Setting.VALIDATION_SHARE,
              Setting.PATIENCE,
              Setting.SEED)
          .with(Setting.RATE, 0.001)
          .with(Setting.OUTPUTS, Outputs.LINEAR)
          .with(Setting.SELF_CONNECTIONS, SelfConnections.ON);

  private final BaselineFit fit;

  private AamseTrainer(BaselineFit fit) {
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
    checkSize(data);
    Settings given = fit.given();
    ColumnStatistics statistics = new ColumnStatistics(data);
    boolean paper = given.is(Setting.RECIPE, Recipe.PAPER);
    Settings settings = given.over(paper ? PAPER : defaults(statistics));
    ScaledData source =
        new ScaledData(
            data, ScalingFitter.fit(settings.choice(Setting.SCALE, Scale.class), statistics));
    List<Float> classWeights = totals.classWeights(settings, data.labels());
    if (!paper && !given.has(Setting.RATE)) {
      settings = settings.with(Setting.RATE, safeRate(source, classWeights));
    }
    return new AamseLearner(
        source,
        settings.with(Setting.BATCH, (double) Math.min(settings.count(Setting.BATCH), data.rows())),
        totals,
        classWeights,
        settings.is(Setting.OUTPUTS, Outputs.LOGISTIC) ? range(source) : null);
  }

  private static void checkSize(Dataset data) {
    try {
      Limits.checkWeights(data.features(), (long) data.features() * data.labels().size(), 4);
    } catch (InvalidDataException e) {
      throw new InvalidDataException(
          "AAMSE has a neuron for each feature in each class: " + e.getMessage(), e);
    }
  }

  private static Settings defaults(ColumnStatistics statistics) {
    int epochs = Maths.clamp(200_000 / statistics.data().rows(), 5, 100);
    return PAPER
        .with(Setting.RECIPE, Recipe.DEFAULT)
        .with(Setting.SCALE, Profile.of(statistics).scale())
        .with(Setting.INIT_SCALE, 0)
        .with(Setting.EPOCHS, epochs)
        .with(Setting.RATE_DECAY, Math.rint(1000 * StrictMath.pow(0.01, 1.0 / epochs)) / 1000)
        .with(Setting.SELF_CONNECTIONS, SelfConnections.OFF);
  }

  /** The rate at which no row's step overshoots. The delta rule is stable up to twice this. */
  private static String safeRate(ScaledData source, List<Float> classWeights) {
    Batch row = new Batch(source.scaling(), 1);
    double longest = 1;
    for (long i = 0; i < source.data().rows(); i++) {
      source.load(row, i, 1);
      double weight = row.weights()[0] * classWeights.get(row.classes()[0]);
      longest = Math.max(longest, weight * row.inputs().squaredLength(0));
    }
    if (longest > 1e29) {
      throw new InvalidDataException("the values are too large to reconstruct; choose a scaling");
    }
    return Float.toString((float) (1 / longest));
  }

  private static LogisticRange range(ScaledData source) {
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
    return new LogisticRange(low, high > low ? high : low + Math.max(1, Math.abs(low)));
  }

  /** Collects settings. */
  public static final class Builder extends BaselineBuilder<Builder> {
    private Builder() {
      super(Method.AAMSE, PAPER);
    }

    /** The weights start within this of zero. */
    public Builder initScale(double scale) {
      return with(Setting.INIT_SCALE, Setting.plain(scale));
    }

    /** The rows in one step, in which each class takes the mean update of its own rows. */
    public Builder batch(int rows) {
      return with(Setting.BATCH, Integer.toString(rows));
    }

    /** The rate is multiplied by this after each epoch. */
    public Builder rateDecay(double factor) {
      return with(Setting.RATE_DECAY, Setting.plain(factor));
    }

    public Builder outputs(Outputs outputs) {
      return with(Setting.OUTPUTS, Setting.spell(outputs));
    }

    public Builder selfConnections(SelfConnections connections) {
      return with(Setting.SELF_CONNECTIONS, Setting.spell(connections));
    }

    @Override
    public AamseTrainer build() {
      return new AamseTrainer(fit());
    }

    @Override
    Builder self() {
      return this;
    }
  }
}
