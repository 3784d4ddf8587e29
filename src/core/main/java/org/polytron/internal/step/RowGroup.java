package org.polytron.internal.step;

import org.polytron.internal.encode.Batch;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;

/**
 * One {@link StepSpec#groups group} of the rows of the step under way, and what is known of them so
 * far. One thread sets it, and a phase's tasks read it.
 */
final class RowGroup {
  /** The last layer's scores, whose place their deltas then take. */
  final Matrix last;

  /** What each row's gradient is multiplied by. */
  final float[] factors;

  final float[] losses;

  /** A batch that holds the rows at [from, to), and perhaps those of other steps. */
  Batch batch;

  int from;
  int to;

  /**
   * The inputs of the rows that are not skipped, which are those at [activeFrom, activeTo), as
   * their deltas are.
   */
  Inputs active;

  int activeFrom;
  int activeTo;

  /** Decides the hidden layers' dropout. */
  long key;

  private final double[] classWeights;

  RowGroup(StepSpec spec, Batch batch, double[] classWeights) {
    int capacity = batch.classes().length;
    this.last = Matrix.zeros(capacity, spec.layout().neurons());
    this.factors = new float[capacity];
    this.losses = new float[capacity];
    this.batch = batch;
    this.active = batch.encoded();
    this.classWeights = classWeights;
  }

  /** What the first layer reads. */
  Inputs inputs() {
    return batch.encoded();
  }

  /** A row's weight, times its class's. */
  float weight(int row) {
    return batch.weights()[row] * (float) classWeights[batch.classes()[row]];
  }

  /** The sum of the rows' losses, in their order. */
  double loss() {
    double loss = 0;
    for (int row = from; row < to; row++) {
      loss += losses[row];
    }
    return loss;
  }
}
