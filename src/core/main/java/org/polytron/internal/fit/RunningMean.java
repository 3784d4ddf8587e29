package org.polytron.internal.fit;

import java.util.List;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/** A running mean of a member's layers, taken a few times an epoch. */
final class RunningMean {
  private static final String MEAN = "mean";
  private static final int TIMES_AN_EPOCH = 4;

  private final double epochs;
  private List<Matrix> layers;
  private double count;

  RunningMean(MemberState state) {
    this.epochs = state.design().settings().getOrOff(Setting.AVERAGE);
    this.layers = copy(state.arrays().series(MEAN));
    this.count = layers.isEmpty() ? 0 : state.arrays().number(MEAN);
  }

  /** After which step of an epoch the next sample is due, once so many have been taken. */
  long due(long taken, long perEpoch) {
    long stride = epochs == 0 ? perEpoch : Math.ceilDiv(perEpoch, TIMES_AN_EPOCH);
    return Math.min(perEpoch, (taken / stride + 1) * stride);
  }

  /** Early on, the mean covers only the last quarter of the run so far. */
  void sample(Learner learner) {
    if (epochs > 0) {
      List<Matrix> now = learner.layers();
      float share = (float) Math.max(1 / Math.max(1, epochs * TIMES_AN_EPOCH), 4 / (++count + 3));
      for (int l = 0; l < layers.size(); l++) {
        Kernels.fastest()
            .rows()
            .combine(share, now.get(l), 1 - share, layers.get(l), 0, now.get(l).rows());
      }
      layers = layers.isEmpty() ? now : layers;
    }
  }

  private static List<Matrix> copy(List<Matrix> layers) {
    return layers.stream().map(Matrix::copy).toList();
  }

  /** A copy of the mean; empty before the first sample. */
  List<Matrix> layers() {
    return copy(layers);
  }

  NamedArrays save(NamedArrays arrays) {
    return layers.isEmpty() ? arrays : arrays.put(MEAN, count).putSeries(MEAN, layers());
  }
}
