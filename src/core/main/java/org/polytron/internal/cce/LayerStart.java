package org.polytron.internal.cce;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Rule;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Optimizer;

/**
 * Makes the state before a layer's first step.
 *
 * @param source rows that are like those of the run
 * @param basis the matrix of the settings' metric, or null
 * @param rows the rows of the run
 */
public record LayerStart(ScaledData source, @Nullable Matrix basis, ClassTotals totals, long rows) {
  /** The rows from which a row's typical length is measured. */
  private static final int MEASURED_ROWS = 512;

  /** A fresh start, from complete settings. */
  public MemberState fresh(Settings settings) {
    Design design = new Design(settings, 0, layout(settings));
    float rowLength = rowLength();
    float initScale = settings.get(Setting.INIT_SCALE).floatValue();
    long seed = Randomness.START.seed(design.seed());
    Matrix weights =
        settings.is(Setting.INIT, Init.KMEANS)
            ? StartingWeights.kMeans(source, basis, design.layout(), initScale, rowLength, seed)
            : StartingWeights.uniform(
                source.scaling().features() + 1, design.layout().neurons(), initScale, seed);
    if (!weights.isFinite()) {
      throw new InvalidDataException("the values are too large to start from; choose a scaling");
    }
    return at(design, weights, rowLength);
  }

  /** A start at these weights. */
  public MemberState at(Design design, Matrix weights) {
    return at(design, weights, rowLength());
  }

  private MemberState at(Design design, Matrix weights, float rowLength) {
    Settings settings = design.settings();
    if (settings.is(Setting.OPTIMIZER, Optimizer.PA) && settings.get(Setting.BATCH) > 1) {
      throw new InvalidSettingException(
          "batch: expected 1 for the optimizer pa, found " + settings.get(Setting.BATCH));
    }
    int batch = (int) Math.min(settings.get(Setting.BATCH), rows);
    NamedArrays arrays =
        new NamedArrays()
            .put(Layer.PLANES.get(0), weights)
            .put(Layer.SCALE, 1)
            .put(LayerLearner.ROW_LENGTH, rowLength)
            .put(ClassTotals.WEIGHTS, totals.classWeights(settings, source.data().labels()));
    return MemberState.first(
        design.with(settings.with(Setting.BATCH, batch)),
        rows,
        batch,
        basis == null ? arrays : arrays.put(LayerLearner.BASIS, basis));
  }

  /** The state at the end of a whole run over the source, on the calling thread. */
  public MemberState train(Settings settings) {
    Dataset data = source.data();
    Model outline =
        new Model(
            data.labels(),
            new Encoder(data.schema(), source.scaling()),
            List.of(),
            new Rule(Method.CCE),
            Map.of());
    try (Run run = new Run(outline, fresh(settings), LayerLearner::new, 1)) {
      run.advance(source, Long.MAX_VALUE);
      run.member(1);
      return run.state();
    }
  }

  private NeuronLayout layout(Settings settings) {
    Dataset data = source.data();
    double[] asked = settings.get(Setting.NEURONS).resolve(Setting.NEURONS, data.labels());
    int[] counts = new int[asked.length];
    long neurons = 0;
    for (int k = 0; k < counts.length; k++) {
      counts[k] =
          neurons(
              asked[k],
              (double) totals.rows()[k] * rows / data.rows(),
              settings.get(Setting.ROWS_PER_NEURON));
      neurons += counts[k];
    }
    Limits.checkWeights(
        data.features(), neurons, settings.is(Setting.OPTIMIZER, Optimizer.ADAM) ? 5 : 3);
    return NeuronLayout.of(counts).withContrast(settings.get(Setting.CONTRAST).floatValue());
  }

  /** The neurons of a class that has this many rows. */
  static int neurons(double asked, double rows, int rowsPerNeuron) {
    return (int) (rowsPerNeuron == 0 ? asked : Maths.clamp(rows / rowsPerNeuron, 1, asked));
  }

  /** The root mean square length of a scaled row, without its bias input. */
  private float rowLength() {
    long present = source.data().rows();
    int count = (int) Math.min(present, MEASURED_ROWS);
    Batch batch = new Batch(source.scaling(), 1);
    double squares = 0;
    for (int i = 0; i < count; i++) {
      source.load(batch, present * i / count, 1);
      squares += batch.transform(basis).inputs().squaredLength(0) - 1;
    }
    return squares > 0 ? (float) Maths.clamp(Math.sqrt(squares / count), 1e-10, 1e30) : 1;
  }
}
