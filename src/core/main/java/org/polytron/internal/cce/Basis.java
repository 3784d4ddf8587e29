package org.polytron.internal.cce;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Run;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Rule;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Schedule;

/**
 * Finds the matrix that takes scaled rows, bias input included, to a {@link Metric}'s coordinates.
 */
public final class Basis {
  /** The matrix has this many features squared, and so has the cost of applying it. */
  static final int MOST_FEATURES = 1024;

  private static final Kernels KERNELS = Kernels.fastest();
  private static final int SAMPLE_ROWS = 4096;
  private static final int PILOT_ROWS = 1 << 15;
  private static final int CHUNK = 128;

  /** A direction that the pilot ignores keeps this share of the mean squared stretch. */
  private static final double FLOOR = 0.01;

  private static final Settings PILOT =
      Settings.paper(Method.CCE)
          .with(Setting.NEURONS, PerClass.of(4))
          .with(Setting.ROWS_PER_NEURON, 8)
          .with(Setting.INIT, Init.KMEANS)
          .with(Setting.INIT_SCALE, 8)
          .with(Setting.OPTIMIZER, Optimizer.ADAM)
          .with(Setting.BATCH, 128)
          .with(Setting.RATE, 0.15)
          .with(Setting.SCHEDULE, Schedule.LINEAR)
          .with(Setting.WEIGHT_DECAY, 0.005)
          .with(Setting.NOISE, 0.15);

  private Basis() {}

  public static @Nullable Matrix of(Dataset data, Scaling scaling, Settings settings) {
    Matrix basis = null;
    for (int stage = stages(settings.get(Setting.METRIC)); stage > 0; stage--) {
      basis = after(basis, data, scaling, settings.get(Setting.SEED));
    }
    return basis;
  }

  /** How often {@link #after} is applied to reach a metric. */
  public static int stages(Metric metric) {
    return switch (metric) {
      case NONE -> 0;
      case WHITENED -> 1;
      case LEARNED -> 2;
      case FOCUSED -> 3;
    };
  }

  /** A metric's basis, from that of the metric before it. */
  public static Matrix after(@Nullable Matrix before, Dataset data, Scaling scaling, long seed) {
    if (scaling.sparse() || scaling.features() > MOST_FEATURES) {
      throw new InvalidDataException(
          "metric: expected none for data that is sparse or has more than "
              + MOST_FEATURES
              + " features");
    }
    Dataset pilotData = data.sample(PILOT_ROWS, Randomness.SAMPLE.seed(seed));
    Dataset sample = pilotData.sample(SAMPLE_ROWS, Randomness.SAMPLE.seed(seed, 0));
    if (before == null) {
      return whitener(new EncodedData(sample, scaling));
    }
    Matrix slopes =
        slopeCovariance(
            pilot(pilotData, scaling, before, seed), new EncodedData(sample, scaling), before);
    return product(before, new Cholesky(slopes, FLOOR).factor());
  }

  static Matrix product(Matrix left, Matrix right) {
    Matrix product = Matrix.zeros(left.rows(), right.columns());
    KERNELS.scores(left, right, product, 0, left.rows());
    return product;
  }

  /** The fewer rows there are for each feature, the less their correlations are believed. */
  private static Matrix whitener(EncodedData source) {
    int rows = (int) source.data().rows();
    int features = source.scaling().features();
    Batch batch = new Batch(source.scaling(), rows);
    source.load(batch, 0, rows);
    Matrix x = (Matrix) batch.inputs();
    int classes = subtractClassMeans(x, batch.classes(), source.data().labels().size());
    Matrix covariance = Matrix.zeros(features + 1, features + 1);
    KERNELS.gradient(x, x, covariance, 0, rows, 0, features + 1);
    return new Cholesky(covariance, 0.005 + (double) features / Math.max(1, rows - classes))
        .whitener();
  }

  /** Returns the number of classes that have rows. */
  private static int subtractClassMeans(Matrix x, int[] classes, int classCount) {
    float[] values = x.array();
    double[][] sums = new double[classCount][0];
    int[] counts = new int[classCount];
    for (int row = 0; row < x.rows(); row++) {
      int k = classes[row];
      sums[k] = counts[k]++ == 0 ? new double[x.columns()] : sums[k];
      for (int j = 0, at = x.offset(row); j < x.columns(); j++) {
        sums[k][j] += values[at + j];
      }
    }
    for (int row = 0; row < x.rows(); row++) {
      for (int j = 0, at = x.offset(row); j < x.columns(); j++) {
        values[at + j] -= (float) (sums[classes[row]][j] / counts[classes[row]]);
      }
    }
    return (int) Arrays.stream(counts).filter(count -> count > 0).count();
  }

  /** Trains a small layer, for a time that does not grow with the data. */
  private static MemberState pilot(Dataset data, Scaling scaling, Matrix basis, long seed) {
    ClassTotals totals = ClassTotals.of(data);
    NeuronLayout layout = totals.layout(PILOT, data.labels(), data.rows());
    double inputs = scaling.features() + 1.0;
    double rowCycles =
        150
            + 1.5 * scaling.features()
            + Math.ceil((double) layout.neurons() / Matrix.BLOCK)
                * (10 + 0.9 * inputs + 9.6 * inputs / CHUNK);
    int epochs = Maths.clamp(Math.round(Math.min(1e5, 2e8 / rowCycles) / data.rows()), 1, 100);
    Design design = new Design(PILOT.with(Setting.EPOCHS, epochs).with(Setting.SEED, seed), layout);
    EncodedData source = new EncodedData(data, scaling);
    NamedArrays arrays =
        new LayerStart(source, basis)
            .fresh(design)
            .put(ClassTotals.WEIGHTS, totals.classWeights(PILOT, data.labels()));
    Model outline =
        new Model(
            data.labels(),
            new Encoder(data.schema(), scaling),
            List.of(),
            new Rule(Method.CCE),
            Map.of());
    try (Run run =
        new Run(outline, MemberState.first(design, data.rows(), arrays), LayerLearner::new, 1)) {
      run.advance(source, Long.MAX_VALUE);
      return run.state();
    }
  }

  /**
   * The sum over rows of s s', where s is the slope, with respect to the row, of the log odds of
   * its class. That slope is the loss's over the other classes' share, so easy rows count as hard
   * ones do.
   */
  private static Matrix slopeCovariance(MemberState pilot, EncodedData source, Matrix basis) {
    Matrix weights =
        pilot.arrays().matrix(Layer.PLANES.get(0), basis.rows(), pilot.design().layout().neurons());
    Matrix transposed = Matrix.zeros(weights.columns(), weights.rows());
    for (int f = 0; f < weights.rows(); f++) {
      for (int n = 0; n < weights.columns(); n++) {
        transposed.set(n, f, weights.get(f, n));
      }
    }
    ClassSoftmax softmax = KERNELS.softmax(pilot.design().layout());
    float sharpness = (float) pilot.arrays().number(Layer.SCALE);
    Batch batch = new Batch(source.scaling(), CHUNK);
    Matrix scores = Matrix.zeros(CHUNK, weights.columns());
    Matrix slopes = Matrix.zeros(CHUNK, weights.rows());
    Matrix covariance = Matrix.zeros(weights.rows(), weights.rows());
    float[] factors = new float[CHUNK];
    float[] losses = new float[CHUNK];
    for (long first = 0; first < source.data().rows(); first += CHUNK) {
      int count = (int) Math.min(CHUNK, source.data().rows() - first);
      source.load(batch, first, count);
      KERNELS.scores(batch.transform(basis).inputs(), weights, scores, 0, count);
      softmax.losses(scores, sharpness, batch.classes(), losses, 0, count);
      for (int row = 0; row < count; row++) {
        factors[row] =
            losses[row] > 1e-15f && batch.weights()[row] > 0
                ? (float) (-1 / StrictMath.expm1(-losses[row]))
                : 0;
      }
      softmax.gradient(scores, sharpness, batch.classes(), factors, 0, losses, 0, count);
      KERNELS.scores(scores, transposed, slopes, 0, count);
      KERNELS.update(slopes, slopes, covariance, 0, count, 0, weights.rows());
    }
    return covariance;
  }
}
