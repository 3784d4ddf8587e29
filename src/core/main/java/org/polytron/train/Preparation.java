package org.polytron.train;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.math.Maths;
import org.polytron.internal.rows.Limits;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.ModelParts;

/** Makes the state before a run's first step, from complete settings. */
final class Preparation {
  /** The rows of an online run, which has no end. */
  static final long ENDLESS = Long.MAX_VALUE;

  /** The rows from which a row's typical length is measured. */
  private static final int MEASURED_ROWS = 512;

  private Preparation() {}

  /** A fresh start, for a run over {@code rows} rows that are like the data's. */
  static TrainingState start(
      Dataset data,
      ClassTotals totals,
      Scaling scaling,
      Settings settings,
      long rows,
      long fingerprint) {
    return start(
        data, totals, scaling, Basis.of(data, scaling, settings), settings, rows, fingerprint);
  }

  /** The same where the metric's basis is known. */
  static TrainingState start(
      Dataset data,
      ClassTotals totals,
      Scaling scaling,
      @Nullable Matrix basis,
      Settings settings,
      long rows,
      long fingerprint) {
    NeuronLayout layout = layout(data, totals, settings, rows);
    ScaledData source = new ScaledData(data, scaling, basis);
    float rowLength = rowLength(source);
    float initScale = (float) settings.number(Setting.INIT_SCALE);
    long seed = Randomness.START.seed(settings.seed());
    Matrix weights =
        settings.is(Setting.INIT, Init.KMEANS)
            ? StartingWeights.kMeans(source, layout, initScale, rowLength, seed)
            : StartingWeights.uniform(scaling.features() + 1, layout.neurons(), initScale, seed);
    if (!weights.isFinite()) {
      throw new InvalidDataException("the values are too large to start from; choose a scaling");
    }
    Description shape = new Description(data.labels(), data.schema(), scaling, layout, Map.of());
    return state(shape, weights, basis, totals, settings, rows, rowLength, fingerprint);
  }

  /** A start at a model's weights, with its classes, its scaling and the settings behind them. */
  static TrainingState startAt(
      ModelParts model,
      Dataset data,
      ClassTotals totals,
      Settings settings,
      long rows,
      long fingerprint) {
    Description shape = Description.of(model);
    if (!settings.is(Setting.METRIC, Metric.NONE)) {
      throw new InvalidSettingException("metric: a run that goes on from a model cannot have one");
    }
    float rowLength = rowLength(shape.source(data, null));
    Settings fixed =
        Settings.from(model.provenance())
            .over(settings)
            .only(
                Setting.SCALE,
                Setting.NEURONS,
                Setting.ROWS_PER_NEURON,
                Setting.INIT,
                Setting.INIT_SCALE);
    return state(
        shape, model.weights(), null, totals, fixed.over(settings), rows, rowLength, fingerprint);
  }

  private static TrainingState state(
      Description shape,
      Matrix weights,
      @Nullable Matrix basis,
      ClassTotals totals,
      Settings settings,
      long rows,
      float rowLength,
      long fingerprint) {
    if (settings.is(Setting.OPTIMIZER, Optimizer.PA) && settings.count(Setting.BATCH) > 1) {
      throw new InvalidSettingException(
          "batch: expected 1 for the optimizer pa, found " + settings.count(Setting.BATCH));
    }
    long batch = Math.min(settings.count(Setting.BATCH), rows);
    List<String> labels = shape.labels();
    Description description =
        new Description(
            labels,
            shape.schema(),
            shape.scaling(),
            shape.layout(),
            Description.provenance(settings.with(Setting.BATCH, (double) batch).flags(), rows));
    TrainingState.Plan plan =
        new TrainingState.Plan(
            settings.count(Setting.EPOCHS) * Maths.ceilDiv(rows, batch),
            basis,
            rowLength,
            totals.classWeights(settings, labels),
            fingerprint);
    return new TrainingState(description.with(weights), 1, List.of(), null, plan, 0, 0, List.of());
  }

  private static NeuronLayout layout(
      Dataset data, ClassTotals totals, Settings settings, long rows) {
    double[] asked =
        PerClass.parse(settings.text(Setting.NEURONS))
            .resolve(Setting.NEURONS, data.labels(), Settings.PAPER.count(Setting.NEURONS));
    int rowsPerNeuron = settings.count(Setting.ROWS_PER_NEURON);
    int[] counts = new int[asked.length];
    long neurons = 0;
    for (int k = 0; k < counts.length; k++) {
      counts[k] = neurons(asked[k], (double) totals.rows()[k] * rows / data.rows(), rowsPerNeuron);
      neurons += counts[k];
    }
    Limits.checkWeights(
        data.features(), neurons, settings.is(Setting.OPTIMIZER, Optimizer.ADAM) ? 5 : 3);
    return NeuronLayout.of(counts).withContrast((float) settings.number(Setting.CONTRAST));
  }

  /** The neurons of a class that has this many rows. */
  static int neurons(double asked, double rows, int rowsPerNeuron) {
    return (int) (rowsPerNeuron == 0 ? asked : Maths.clamp(rows / rowsPerNeuron, 1, asked));
  }

  /** The root mean square length of a scaled row, without its bias input. */
  private static float rowLength(ScaledData source) {
    long rows = source.data().rows();
    int count = (int) Math.min(rows, MEASURED_ROWS);
    Batch batch = new Batch(source.scaling(), 1);
    double squares = 0;
    for (int i = 0; i < count; i++) {
      source.load(batch, rows * i / count, 1);
      squares += batch.inputs().squaredLength(0) - 1;
    }
    return squares > 0 ? (float) Maths.clamp(Math.sqrt(squares / count), 1e-10, 1e30) : 1;
  }
}
