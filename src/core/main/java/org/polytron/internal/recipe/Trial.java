package org.polytron.internal.recipe;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.cce.Layer;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/**
 * How some settings did on validation rows, at the temperature that suits them best.
 *
 * @param errors for each row, its weight times the squared shortfall of its class's probability.
 *     This ranks models as accuracy does, with far less chance in it.
 */
record Trial(Settings settings, double temperature, float[] errors) {
  private static final double[] TEMPERATURES = {
    0.125, 0.18, 0.25, 0.35, 0.5, 0.65, 0.8, 1, 1.25, 1.6, 2, 2.8, 4, 6
  };
  private static final int CHUNK = 96;

  /** A mislabelled row costs no more than this when the temperature is chosen. */
  private static final float WORST_LOSS = 12;

  /** One fold's validation rows: their weights, and their losses at each temperature. */
  record Losses(float[] weights, float[][] byTemperature) {
    static Losses of(MemberState trained, ScaledData validation, @Nullable Matrix basis) {
      NeuronLayout layout = trained.design().layout();
      Matrix weights =
          trained
              .arrays()
              .matrix(Layer.PLANES.get(0), validation.scaling().features() + 1, layout.neurons());
      int rows = (int) validation.data().rows();
      Losses all =
          worst(validation.data(), trained.arrays().vector(ClassTotals.WEIGHTS, layout.classes()));
      ClassSoftmax softmax = Kernels.fastest().softmax(layout);
      Batch batch = new Batch(validation.scaling(), CHUNK);
      Matrix scores = Matrix.zeros(CHUNK, layout.neurons());
      float[] losses = new float[CHUNK];
      for (int first = 0; first < rows; first += CHUNK) {
        int count = Math.min(CHUNK, rows - first);
        validation.load(batch, first, count);
        Kernels.fastest().scores(batch.transform(basis).inputs(), weights, scores, 0, count);
        for (int t = 0; t < TEMPERATURES.length; t++) {
          softmax.losses(
              scores,
              (float) (trained.arrays().number(Layer.SCALE) / TEMPERATURES[t]),
              batch.classes(),
              losses,
              0,
              count);
          System.arraycopy(losses, 0, all.byTemperature[t], first, count);
        }
      }
      return all;
    }

    static Losses worst(Dataset validation, double[] classWeights) {
      int rows = (int) validation.rows();
      Losses all = new Losses(new float[rows], new float[TEMPERATURES.length][rows]);
      for (int row = 0; row < rows; row++) {
        all.weights[row] = validation.weightOf(row) * (float) classWeights[validation.classOf(row)];
      }
      for (float[] losses : all.byTemperature) {
        Arrays.fill(losses, WORST_LOSS);
      }
      return all;
    }
  }

  static Trial of(Settings settings, List<Losses> folds) {
    int best = 0;
    double lowest = Double.POSITIVE_INFINITY;
    int rows = 0;
    for (int t = 0; t < TEMPERATURES.length; t++) {
      // The second term keeps the temperature at 1 where a few rows cannot show a better one.
      double total = 0.5 * Math.abs(StrictMath.log(TEMPERATURES[t]));
      rows = 0;
      for (Losses fold : folds) {
        for (int row = 0; row < fold.weights().length; row++, rows++) {
          total += fold.weights()[row] * bounded(fold.byTemperature()[t][row]);
        }
      }
      best = total < lowest ? t : best;
      lowest = Math.min(lowest, total);
    }
    float[] errors = new float[rows];
    int at = 0;
    for (Losses fold : folds) {
      for (int row = 0; row < fold.weights().length; row++) {
        double shortfall = StrictMath.expm1(-bounded(fold.byTemperature()[best][row]));
        errors[at++] = (float) (fold.weights()[row] * shortfall * shortfall);
      }
    }
    return new Trial(settings, TEMPERATURES[best], errors);
  }

  private static float bounded(float loss) {
    return loss < WORST_LOSS ? loss : WORST_LOSS;
  }

  /**
   * How much lower this trial's error is than another's on the same rows, less some standard
   * errors.
   */
  double leadOver(Trial other, double standardErrors) {
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < errors.length; row++) {
      double gain = (double) other.errors[row] - errors[row];
      sum += gain;
      squares += gain * gain;
    }
    return sum
        - standardErrors * Math.sqrt(Math.max(0, squares - sum * sum / Math.max(1, errors.length)));
  }
}
