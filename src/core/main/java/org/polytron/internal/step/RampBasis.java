package org.polytron.internal.step;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;

/**
 * What a first layer's parameters stand for. The layer has a row for each knot, but it is trained
 * as ramps from knot to knot, beside one slope for each column: then a step moves a whole stretch
 * of a curve, and decay flattens it. Without bins a parameter is simply an input's weight. Either
 * way the inputs count as centred and of length 1, which the bias and one factor make up for.
 *
 * <p>Parameters have a row for each input, then the bias's, then one for each slope.
 *
 * @param heights how far each parameter's input rises, times the factor; 1 for the bias
 */
record RampBasis(RowKernels.Ramps ramps, float[] heights) {
  /** In a state: the mean of each of the layer's inputs. */
  static final String MEANS = "input-means";

  /** A column's only input, a flag, rises by 1. Its ramps are many, so each rises by less. */
  private static final float RAMP_HEIGHT = 0.5f;

  private static final int MEASURED_ROWS = 4096;

  static RampBasis of(Encoding encoding, double[] means, double length) {
    int inputs = encoding.inputs() - 1;
    RowKernels.Ramps ramps =
        new RowKernels.Ramps(
            new float[inputs], new int[inputs], new float[inputs], new float[inputs]);
    float[] heights = new float[2 * inputs + 1];
    Arrays.fill(heights, (float) (1 / length));
    Arrays.setAll(ramps.slopes(), k -> k);
    for (int k = 0; k < inputs; k++) {
      ramps.means()[k] = (float) means[k];
    }
    heights[inputs] = 1;
    Bins bins = encoding.bins();
    int rows = bins == null ? inputs + 1 : addSlopes(bins, ramps, heights);
    return new RampBasis(ramps, Arrays.copyOf(heights, rows));
  }

  /** Gives a slope to each column that has several knots, and returns the number of rows. */
  private static int addSlopes(Bins bins, RowKernels.Ramps ramps, float[] heights) {
    float[] knots = bins.knots();
    float[] inner = bins.innerKnots();
    int rows = knots.length + 1;
    int first = 0;
    for (int count : bins.counts()) {
      int end = first + count - (count > 0 && Float.isNaN(knots[first + count - 1]) ? 1 : 0);
      for (int k = first; end - first > 1 && k < end; k++) {
        ramps.carries()[k] = inner[k] == 0 ? 0 : 1;
        ramps.slopes()[k] = rows;
        ramps.spans()[k] = knots[k] - inner[k];
        heights[k] *= RAMP_HEIGHT;
      }
      rows += end - first > 1 ? 1 : 0;
      first += count;
    }
    return rows;
  }

  /**
   * Measures, on a sample, the means and the root mean square length of a row of centred ramps and
   * slopes.
   */
  static NamedArrays measure(EncodedData source) {
    EncodedData.Moments moments = source.moments(MEASURED_ROWS);
    double[] means = moments.means();
    double squares = moments.squares();
    Bins bins = source.encoding().bins();
    double variance =
        bins == null
            ? squares - Arrays.stream(means).map(mean -> mean * mean).sum()
            : of(source.encoding(), means, 1).variance(bins.knots());
    return new NamedArrays()
        .put(MEANS, means)
        .put(
            Step.ROW_LENGTH,
            variance > 1e-6 * squares && variance > 0
                ? Math.clamp(Math.sqrt(variance), 1e-10, 1e30)
                : 1);
  }

  /** The total variance of the ramps and the slopes' inputs, as if every value lay on a knot. */
  private double variance(float[] knots) {
    double[] means = new double[heights.length];
    double total = 0;
    double beyond = 0;
    for (int k = ramps.size() - 1; k >= 0; k--) {
      beyond = ramps.means()[k] + (k + 1 < ramps.size() ? ramps.carries()[k + 1] * beyond : 0);
      total += heights[k] * heights[k] * beyond * (1 - beyond);
      if (ramps.spans()[k] != 0) {
        means[ramps.slopes()[k]] += ramps.means()[k] * knots[k];
        total += ramps.means()[k] * knots[k] * knots[k];
      }
    }
    return total - Arrays.stream(means).map(mean -> mean * mean).sum();
  }

  /**
   * Cuts the inputs into pieces that share no column, of at least so many rows but for the last.
   * Returns where each begins, and then their end.
   */
  int[] pieces(int least) {
    int[] starts = new int[ramps.size() / least + 2];
    int count = 1;
    for (int k = least; k < ramps.size(); k++) {
      if (k - starts[count - 1] >= least && ramps.slopes()[k] != ramps.slopes()[k - 1]) {
        starts[count++] = k;
      }
    }
    starts[count] = ramps.size();
    return Arrays.copyOf(starts, count + 1);
  }

  int rows() {
    return heights.length;
  }

  /** Parameters that give this layer when every gain is 1. Their slopes are 0. */
  Matrix parametersOf(Matrix layer, @Nullable Bins bins) {
    Matrix rises = bins == null ? layer : bins.differences(layer);
    Matrix parameters = Matrix.zeros(rows(), layer.columns());
    for (int n = 0; n < layer.columns(); n++) {
      double bias = layer.get(ramps.size(), n);
      for (int k = 0; k < ramps.size(); k++) {
        parameters.set(k, n, rises.get(k, n) / heights[k]);
        bias += (double) ramps.means()[k] * layer.get(k, n);
      }
      parameters.set(ramps.size(), n, (float) bias);
    }
    return parameters;
  }
}
