package org.polytron.internal.predict;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.math.Seeds;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * The way through one member's layers and back, with room for a batch. It belongs to one thread.
 */
public final class Forward {
  private static final Kernels KERNELS = Kernels.fastest();

  /** Each layer's scores. On the way back their deltas take their place. */
  public final Matrix[] scores;

  /** Each hidden layer's outputs, and the 1 of the next layer's bias. */
  public final Matrix[] outputs;

  /** For each gated layer, room for its outputs' deltas, once they are wanted. */
  private final @Nullable Matrix[] gateDeltas;

  /** Room for so many rows, in layers that are shaped like these. */
  public Forward(List<Matrix> layers, int capacity) {
    this.scores = new Matrix[layers.size()];
    this.outputs = new Matrix[layers.size() - 1];
    this.gateDeltas = new Matrix[outputs.length];
    Arrays.setAll(scores, l -> Matrix.zeros(capacity, layers.get(l).columns()));
    Arrays.setAll(outputs, l -> Matrix.zeros(capacity, layers.get(l + 1).rows()));
  }

  /** Scores the first rows. */
  void run(Inputs x, List<Matrix> layers, int rows) {
    KERNELS.scores(x, layers.get(0), scores[0], 0, rows);
    onward(layers, rows, 0, 0);
  }

  /**
   * The same from the first layer's scores on. Dropout, by the key, takes {@code dropped} in 256 of
   * the outputs.
   */
  public void onward(List<Matrix> layers, int rows, long key, int dropped) {
    for (int l = 0; l < outputs.length; l++) {
      if (Member.isGated(layers, l)) {
        KERNELS.rows().gate(scores[l], outputs[l], rows, (int) Seeds.derive(key, l), dropped);
      } else {
        KERNELS.rows().relu(scores[l], outputs[l], rows, (int) Seeds.derive(key, l), dropped);
      }
      KERNELS.scores(outputs[l], layers.get(l + 1), scores[l + 1], 0, rows);
    }
  }

  /** Leaves only the picked rows, which ascend, in all that the way back reads. */
  public void keep(List<Matrix> layers, int[] picked, int count) {
    for (int l = 0; l < outputs.length; l++) {
      outputs[l].setRows(outputs[l], picked, count);
      if (Member.isGated(layers, l)) {
        scores[l].setRows(scores[l], picked, count);
      }
    }
    result().setRows(result(), picked, count);
  }

  /**
   * Finds a hidden layer's deltas from those of the next.
   *
   * @param transposed the next layer's weights, without its biases
   */
  public void back(List<Matrix> layers, int l, Matrix transposed, int rows, int dropped) {
    if (Member.isGated(layers, l)) {
      Matrix deltas =
          gateDeltas[l] != null
              ? gateDeltas[l]
              : Matrix.zeros(outputs[l].rows(), transposed.columns());
      gateDeltas[l] = deltas;
      KERNELS.scores(scores[l + 1], transposed, deltas, 0, rows);
      KERNELS.rows().gateGradient(outputs[l], deltas, scores[l], rows, dropped);
    } else {
      KERNELS.scores(scores[l + 1], transposed, scores[l], 0, rows);
      KERNELS.rows().reluGradient(outputs[l], scores[l], rows, dropped);
    }
  }

  /** The last layer's scores. */
  public Matrix result() {
    return scores[outputs.length];
  }
}
