package org.polytron.internal.fit;

import java.util.Arrays;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.math.Seeds;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/** The weights before the first step. */
public final class StartingWeights {
  private static final Kernels KERNELS = Kernels.fastest();
  private static final int ROWS_PER_CENTRE = 16;
  private static final int ITERATIONS = 4;

  /** The search for a class's rows ends here; a class that is rarer starts from those found. */
  private static final long MOST_SEARCHED = 1 << 20;

  /** Parts centres that coincide, in units of a row's length. */
  private static final float JITTER = 0.01f;

  private StartingWeights() {}

  /** Weights in [-range, range), biases included. */
  public static Matrix uniform(int rows, int neurons, float range, long seed) {
    Matrix weights = Matrix.zeros(rows, neurons);
    float[] values = weights.array();
    for (int row = 0; row < rows && range > 0; row++) {
      int at = weights.offset(row);
      for (int n = 0; n < neurons; n++) {
        values[at + n] = range * (2 * Seeds.uniform(seed, (long) row * neurons + n) - 1);
      }
    }
    return weights;
  }

  /**
   * Gives each neuron a k-means centre m of its class. In units of a row's length its weights are
   * sharpness x m and its bias -sharpness |m|^2 / 2, so the nearest centre scores highest.
   */
  public static Matrix kMeans(
      EncodedData source, NeuronLayout layout, float sharpness, float rowLength, long seed) {
    int bias = source.scaling().features();
    Matrix weights = uniform(bias + 1, layout.neurons(), JITTER / rowLength, seed);
    long[][] members = sampleByClass(source.data(), layout, seed);
    Batch batch =
        new Batch(
            source.scaling(), Arrays.stream(members).mapToInt(rows -> rows.length).max().orElse(0));
    double factor = sharpness / ((double) rowLength * rowLength);
    for (int k = 0; k < layout.classes(); k++) {
      long[] rows = members[k];
      if (rows.length == 0) {
        continue;
      }
      source.load(batch, i -> rows[(int) i], 0, rows.length);
      Matrix centres = cluster(batch, layout.count(k));
      for (int f = 0; f <= bias; f++) {
        for (int c = 0, at = weights.offset(f) + layout.first(k); c < layout.count(k); c++) {
          weights.array()[at + c] += (float) (factor * centres.get(f, c));
        }
      }
    }
    return weights;
  }

  /** Some random rows of each class that have a weight. */
  private static long[][] sampleByClass(Dataset data, NeuronLayout layout, long seed) {
    long[][] members = new long[layout.classes()][];
    Arrays.setAll(
        members,
        k -> new long[(int) Math.min(data.rows(), ROWS_PER_CENTRE * (layout.count(k) + 4L))]);
    int[] found = new int[members.length];
    Permutation order = new Permutation(data.rows(), seed);
    int open = members.length;
    for (long i = 0; i < Math.min(data.rows(), MOST_SEARCHED) && open > 0; i++) {
      long row = order.applyAsLong(i);
      int k = data.classOf(row);
      if (found[k] < members[k].length && data.weightOf(row) > 0) {
        members[k][found[k]++] = row;
        open -= found[k] == members[k].length ? 1 : 0;
      }
    }
    Arrays.setAll(members, k -> Arrays.copyOf(members[k], found[k]));
    return members;
  }

  /**
   * Lloyd's algorithm on the layer's own kernels, from the first rows. A column of the result is a
   * centre m and then -|m|^2 / 2: its product with a row ranks the centres by distance.
   */
  private static Matrix cluster(Batch batch, int count) {
    int rows = batch.size();
    int features = batch.inputs().columns();
    Matrix centres = Matrix.zeros(features, count);
    Matrix shares = Matrix.zeros(rows, count);
    ClassSoftmax ranking = KERNELS.softmax(NeuronLayout.of(count));
    int[] nearest = new int[rows];
    for (int iteration = 0; iteration <= (count == 1 ? 1 : ITERATIONS); iteration++) {
      int[] sizes = new int[count];
      if (iteration > 0) {
        KERNELS.scores(batch.inputs(), centres, shares, 0, rows);
        for (int row = 0; row < rows; row++) {
          nearest[row] = Math.max(0, ranking.winner(shares, row));
          sizes[nearest[row]]++;
        }
        shares.clear(0, rows);
        for (int row = 0; row < rows; row++) {
          shares.set(row, nearest[row], 1f / sizes[nearest[row]]);
        }
      }
      for (int c = 0; c < count; c++) {
        if (sizes[c] == 0) {
          shares.set((iteration * count + c) % rows, c, 1);
        }
      }
      KERNELS.gradient(batch.inputs(), shares, centres, 0, rows, 0, features);
      setBiases(centres);
    }
    return centres;
  }

  private static void setBiases(Matrix centres) {
    int bias = centres.rows() - 1;
    float[] squares = new float[centres.columns()];
    float[] values = centres.array();
    for (int f = 0; f < bias; f++) {
      for (int c = 0, at = centres.offset(f); c < squares.length; c++) {
        squares[c] -= 0.5f * values[at + c] * values[at + c];
      }
    }
    centres.setRow(bias, squares);
  }
}
