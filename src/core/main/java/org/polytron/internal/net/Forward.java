package org.polytron.internal.net;

import java.util.Arrays;
import java.util.List;
import org.polytron.internal.math.Seeds;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/** The way through one member's layers, with room for a batch. It belongs to one thread. */
public final class Forward {
  private static final Kernels KERNELS = Kernels.fastest();

  /** Each layer's scores. */
  public final Matrix[] scores;

  /** Each hidden layer's outputs, and the 1 of the next layer's bias. */
  public final Matrix[] outputs;

  /** Room for so many rows, in layers that are shaped like these. */
  public Forward(List<Matrix> layers, int capacity) {
    this.scores = new Matrix[layers.size()];
    this.outputs = new Matrix[layers.size() - 1];
    Arrays.setAll(scores, l -> Matrix.zeros(capacity, layers.get(l).columns()));
    Arrays.setAll(outputs, l -> Matrix.zeros(capacity, layers.get(l).columns() + 1));
  }

  /** Scores the first rows. Dropout, by the key, takes {@code dropped} in 256 of the outputs. */
  public void run(Inputs x, List<Matrix> layers, int rows, long key, int dropped) {
    KERNELS.scores(x, layers.get(0), scores[0], 0, rows);
    onward(layers, rows, key, dropped);
  }

  /** The same from the first layer's scores on. */
  void onward(List<Matrix> layers, int rows, long key, int dropped) {
    for (int l = 0; l < outputs.length; l++) {
      KERNELS.rows().relu(scores[l], outputs[l], rows, (int) Seeds.derive(key, l), dropped);
      KERNELS.scores(outputs[l], layers.get(l + 1), scores[l + 1], 0, rows);
    }
  }

  /** The last layer's scores. */
  public Matrix result() {
    return scores[outputs.length];
  }
}
