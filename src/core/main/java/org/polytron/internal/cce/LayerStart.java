package org.polytron.internal.cce;

import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Design;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.train.Init;
import org.polytron.train.Optimizer;

/**
 * Makes the arrays that a {@link LayerLearner} starts from.
 *
 * @param source rows that are like those of the run
 * @param basis the matrix of the settings' metric, or null
 */
public record LayerStart(EncodedData source, @Nullable Matrix basis) {
  /** The rows from which a row's typical length is measured. */
  private static final int MEASURED_ROWS = 512;

  /** Fresh weights. */
  public NamedArrays fresh(Design design) {
    Settings settings = design.settings();
    float rowLength = rowLength();
    float initScale = settings.get(Setting.INIT_SCALE).floatValue();
    long seed = Randomness.START.seed(design.seed());
    int neurons = design.layout().neurons();
    Limits.checkWeights(
        source.data().features(), neurons, settings.is(Setting.OPTIMIZER, Optimizer.ADAM) ? 5 : 3);
    Matrix weights =
        settings.is(Setting.INIT, Init.KMEANS)
            ? StartingWeights.kMeans(source, basis, design.layout(), initScale, rowLength, seed)
            : StartingWeights.uniform(source.encoding().inputs(), neurons, initScale, seed);
    if (!weights.isFinite()) {
      throw new InvalidDataException("the values are too large to start from; choose a scaling");
    }
    return at(weights, rowLength);
  }

  /** A start at these weights. */
  public NamedArrays at(Matrix weights) {
    return at(weights, rowLength());
  }

  private NamedArrays at(Matrix weights, float rowLength) {
    NamedArrays arrays =
        new NamedArrays()
            .put(NamedArrays.WEIGHTS, weights)
            .put(Layer.SCALE, 1)
            .put(LayerLearner.ROW_LENGTH, rowLength);
    return basis == null ? arrays : arrays.put(LayerLearner.BASIS, basis);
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
