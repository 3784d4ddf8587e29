package org.polytron.internal.step;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Rates;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.LaneLayer;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;
import org.polytron.kernel.SparseTranspose;
import org.polytron.train.Optimizer;

/**
 * The only layer of a member, on its scaled features. A step costs what its rows' non-zeros do,
 * however many features there are: weight decay changes only one common scale, and Adam rests where
 * a sparse batch has no entry.
 */
final class PlainInput implements InputLayer {
  private static final Kernels KERNELS = Kernels.fastest();

  /** Below this, the scale is moved into the weights, before they outgrow a float's range. */
  private static final double SMALLEST_SCALE = 1e-3;

  /** The features whose gradient is still in the first-level cache when Adam reads it. */
  private static final int CACHED_FEATURES = 24;

  private final Optimisation optimisation;
  private final RowGroup rows;
  private final Pace pace;
  private final Slices cut;
  private final Parameter[] slices;
  private final Matrix[] deltas;
  private final int bias;

  /**
   * The root mean square length of a row. Adam's steps are in units of it, so that one rate suits
   * every scaling.
   */
  private final float rowLength;

  /** Takes whole steps, where that is faster. */
  private final @Nullable LaneLayer lanes;

  /**
   * Adam on dense data: a gradient for each slice. On sparse data: a few rows of one, for each
   * member too.
   */
  private final @Nullable Matrix[] gradients;

  private final int[] rowNumbers;
  private @Nullable SparseTranspose transpose;
  private double scale;

  /** Whether the lanes have newer weights than the parameter. */
  private boolean lent;

  // The update under way: its inputs, by feature for Adam on sparse data, and how they are shared
  // out.
  private Inputs x;
  private int features;
  private int partFeatures;

  PlainInput(StepSpec spec, NamedArrays arrays, RowGroup rows, Pace pace, int threads) {
    int inputs = spec.encoding().inputs();
    this.optimisation = spec.optimisation();
    this.rows = rows;
    this.pace = pace;
    Parameter parameter =
        Parameter.read(
            arrays, Parameter.Role.PLAIN, 0, inputs, spec.columns(0), optimisation.hasMoments());
    this.scale = arrays.number(Parameter.SCALE);
    this.rowLength = (float) arrays.number(Step.ROW_LENGTH);
    this.bias = inputs - 1;
    this.cut = Slices.of(spec.columns(0), threads, Slices.USUAL_WIDTH);
    this.slices = parameter.split(cut);
    this.deltas = cut.views(rows.last);
    this.gradients = new Matrix[threads * slices.length];
    this.rowNumbers = IntStream.range(0, rows.last.rows()).toArray();
    this.x = rows.inputs();
    boolean bare =
        optimisation.optimizer() == Optimizer.SGD
            && optimisation.skip() == 0
            && optimisation.biasRate() == 1;
    this.lanes =
        bare
                && threads == 1
                && x instanceof Matrix
                && LaneLayer.suits(spec.layout(), inputs, optimisation.batch())
            ? new LaneLayer(spec.layout(), inputs)
            : null;
  }

  @Override
  public Slices slices() {
    return cut;
  }

  @Override
  public Matrix weights(int slice) {
    if (lent && lanes != null) {
      lanes.store(slices[0].values());
      lent = false;
    }
    return slices[slice].values();
  }

  @Override
  public Matrix[] deltas(int group) {
    return deltas;
  }

  @Override
  public float sharpness() {
    return (float) scale;
  }

  @Override
  public boolean begin() {
    if (optimisation.weightDecay() > 0) {
      scale *= 1 / (1 + pace.rate * optimisation.weightDecay());
      if (scale < SMALLEST_SCALE) {
        for (int slice = 0; slice < slices.length; slice++) {
          Parameter.multiply(weights(slice), (float) scale);
        }
        scale = 1;
      }
    }
    if (lanes == null) {
      return false;
    }
    if (!lent) {
      lanes.load(slices[0].values());
      lent = true;
    }
    weigh(rows, rows.from, rows.to);
    lanes.step(
        (Matrix) rows.inputs(),
        sharpness(),
        rows.batch.classes(),
        rows.factors,
        rows.losses,
        rows.from,
        rows.to);
    return true;
  }

  @Override
  public void weigh(RowGroup group, int from, int to) {
    float factor =
        optimisation.hasMoments()
            ? 1 / rowLength / optimisation.batch()
            : (float) (-pace.rate / scale / (rows.to - rows.from));
    for (int row = from; row < to; row++) {
      rows.factors[row] = optimisation.optimizer() == Optimizer.PA ? 1 : factor * rows.weight(row);
    }
  }

  @Override
  public int beginUpdate() {
    if (rows.activeTo == rows.activeFrom) {
      return 0;
    }
    x = rows.active;
    features = bias + 1;
    if (!optimisation.hasMoments()) {
      prepareDeltas();
    } else if (x instanceof SparseRows sparse) {
      transpose = transpose != null ? transpose : new SparseTranspose(rowNumbers.length, features);
      Arrays.setAll(rowNumbers, i -> rows.activeFrom + i);
      x = transpose.apply(sparse, rowNumbers, rows.activeTo - rows.activeFrom);
      features = x.rows();
    } else {
      for (int slice = 0; slice < slices.length; slice++) {
        gradient(0, slice, features);
      }
    }
    if (pace.threads <= slices.length) {
      partFeatures = features;
      return slices.length;
    }
    partFeatures = Slices.share(features, Math.ceilDiv(pace.threads, slices.length));
    return slices.length * Math.ceilDiv(features, partFeatures);
  }

  /**
   * Makes x' delta the whole step. The scores are done, so a row's bias input now counts only in
   * the biases'.
   */
  private void prepareDeltas() {
    if (optimisation.optimizer() == Optimizer.PA) {
      int row = rows.from;
      double squares = x.squaredLength(row) * rows.last.squaredLength(row);
      double step =
          squares > 0 ? Math.min(pace.rate * rows.weight(row), rows.losses[row] / squares) : 0;
      Parameter.multiply(rows.last, row, (float) (-step / scale));
    }
    for (int row = rows.activeFrom; optimisation.biasRate() != 1 && row < rows.activeTo; row++) {
      if (x instanceof SparseRows sparse) {
        sparse.values()[sparse.start(row + 1) - 1] = (float) optimisation.biasRate();
      } else {
        ((Matrix) x).set(row, bias, (float) optimisation.biasRate());
      }
    }
  }

  /** A task takes one slice of the neurons, and a range of the features. */
  @Override
  public void update(int task, int member) {
    int slice = task < slices.length ? task : task % slices.length;
    int first = task < slices.length ? 0 : task / slices.length * partFeatures;
    int end = Math.min(features, first + partFeatures);
    if (!optimisation.hasMoments()) {
      KERNELS.update(
          x, deltas[slice], slices[slice].values(), rows.activeFrom, rows.activeTo, first, end);
      return;
    }
    for (int from = first; from < end; from += CACHED_FEATURES) {
      adam(slice, from, Math.min(end, from + CACHED_FEATURES), member);
    }
  }

  private void adam(int slice, int from, int to, int member) {
    SparseTranspose occurring = transpose;
    Matrix gradient;
    if (occurring == null) {
      gradient = gradient(0, slice, features);
      KERNELS.gradient(x, deltas[slice], gradient, rows.activeFrom, rows.activeTo, from, to);
    } else {
      gradient = gradient(member, slice, CACHED_FEATURES);
      KERNELS.gradient((SparseRows) x, from, to, deltas[slice], gradient);
    }
    Parameter own = slices[slice];
    float step = (float) (pace.size / scale);
    for (int i = from; i < to; i++) {
      int feature = occurring == null ? i : occurring.feature(i);
      KERNELS
          .rows()
          .adam(
              Rates.ADAM,
              feature == bias ? step * (float) optimisation.biasRate() : step / rowLength,
              gradient,
              occurring == null ? i : i - from,
              own.values(),
              own.moments().get(0),
              own.moments().get(1),
              feature);
    }
  }

  private Matrix gradient(int member, int slice, int height) {
    Matrix gradient = gradients[member * slices.length + slice];
    if (gradient == null) {
      gradient = Matrix.zeros(height, deltas[slice].columns());
      gradients[member * slices.length + slice] = gradient;
    }
    return gradient;
  }

  @Override
  public void endUpdate() {}

  @Override
  public Matrix layer(double factor) {
    Matrix layer = cut.join(this::weights);
    Parameter.multiply(layer, (float) (scale * factor));
    return layer;
  }

  @Override
  public void save(NamedArrays arrays) {
    weights(0);
    Parameter.join(slices, cut).save(arrays).put(Parameter.SCALE, scale);
  }
}
