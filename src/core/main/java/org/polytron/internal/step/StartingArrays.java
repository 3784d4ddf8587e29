package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.predict.Design;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.train.Init;
import org.polytron.train.Optimizer;

/** Makes the arrays that a {@link Step} starts from, for rows like a source's. */
public final class StartingArrays {
  /** In DIVA, the bias of a class that has no rows: it is never predicted. */
  private static final float UNTRAINED = 1e12f;

  /** The rows from which a scaled row's typical length is measured. */
  private static final int MEASURED_ROWS = 512;

  private final EncodedData source;
  private final Design design;
  private final Architecture architecture;
  private final NamedArrays arrays;

  /** Null for a plain layer. */
  private final @Nullable RampBasis basis;

  public StartingArrays(EncodedData source, Design design) {
    this.source = source;
    this.design = design;
    this.architecture = Architecture.of(design.settings());
    this.arrays =
        architecture.ramped()
            ? RampBasis.measure(source)
            : new NamedArrays().put(Step.ROW_LENGTH, rowLength(source));
    this.basis =
        architecture.ramped()
            ? RampBasis.of(
                source.encoding(),
                arrays.vector(RampBasis.MEANS, source.encoding().inputs() - 1),
                arrays.number(Step.ROW_LENGTH))
            : null;
  }

  /**
   * Fresh weights. Hidden layers start so as to keep their inputs' size, and the last within the
   * init scale.
   */
  public NamedArrays fresh() {
    return save(basis == null ? List.of(plain()) : network(basis));
  }

  /** The same for DIVA, given which classes have rows. */
  public NamedArrays fresh(IntPredicate hasRows) {
    List<Matrix> layers = network(Objects.requireNonNull(basis));
    Matrix outputs = layers.getLast();
    for (int n = 0; n < outputs.columns(); n++) {
      outputs.set(outputs.rows() - 1, n, hasRows.test(design.layout().classOf(n)) ? 0 : UNTRAINED);
    }
    return save(layers);
  }

  /** A start at a model's weights. */
  public NamedArrays at(List<Matrix> weights) {
    List<Matrix> layers = new ArrayList<>(weights);
    if (basis != null) {
      layers.set(0, basis.parametersOf(layers.get(0), source.encoding().bins()));
    }
    return save(layers);
  }

  private Matrix plain() {
    Settings settings = design.settings();
    float initScale = settings.get(Setting.INIT_SCALE).floatValue();
    long seed = Randomness.START.seed(design.seed());
    int neurons = design.layout().neurons();
    Limits.checkWeights(
        source.data().features(), neurons, settings.is(Setting.OPTIMIZER, Optimizer.ADAM) ? 5 : 3);
    Matrix weights =
        settings.is(Setting.INIT, Init.KMEANS)
            ? StartingWeights.kMeans(
                source, design.layout(), initScale, (float) arrays.number(Step.ROW_LENGTH), seed)
            : StartingWeights.uniform(source.encoding().inputs(), neurons, initScale, seed);
    if (!weights.isFinite()) {
      throw new InvalidDataException("the values are too large to start from; choose a scaling");
    }
    return weights;
  }

  private List<Matrix> network(RampBasis ramps) {
    // Random ramps are noise that training must undo, and Muon's steps are few.
    double variance = design.settings().is(Setting.OPTIMIZER, Optimizer.MUON) ? 0.1 : 1;
    List<Matrix> layers = new ArrayList<>();
    for (int l = 0; l < architecture.layers(); l++) {
      int rows = l == 0 ? ramps.rows() : architecture.rows(l);
      int columns = architecture.columns(l, design.layout().neurons());
      Limits.checkWeights(rows, columns, 8);
      double range =
          l == architecture.layers() - 1
              ? design.settings().get(Setting.INIT_SCALE)
              : Math.sqrt(l == 0 ? 3 * variance : 6.0 / (rows - 1));
      Matrix layer =
          StartingWeights.uniform(
              rows, columns, (float) range, Randomness.START.seed(design.seed(), l));
      int bias = l == 0 ? ramps.ramps().size() : rows - 1;
      layer.clear(bias, bias + 1);
      layers.add(layer);
    }
    return layers;
  }

  private NamedArrays save(List<Matrix> layers) {
    for (int l = 0; l < layers.size(); l++) {
      Parameter.fresh(basis == null ? Parameter.Role.PLAIN : Parameter.Role.LAYER, l, layers.get(l))
          .save(arrays);
    }
    if (basis != null) {
      float[] ones = new float[basis.rows()];
      Arrays.fill(ones, 1);
      Parameter.fresh(Parameter.Role.GAINS, 0, Matrix.of(ones)).save(arrays);
    }
    return arrays;
  }

  /** The root mean square length of a scaled row, without its bias input. */
  private static float rowLength(EncodedData source) {
    long present = source.data().rows();
    int count = (int) Math.min(present, MEASURED_ROWS);
    Batch batch = new Batch(source.scaling(), 1);
    double squares = 0;
    for (int i = 0; i < count; i++) {
      source.load(batch, present * i / count, 1);
      squares += batch.inputs().squaredLength(0) - 1;
    }
    return squares > 0 ? (float) Math.clamp(Math.sqrt(squares / count), 1e-10, 1e30) : 1;
  }
}
