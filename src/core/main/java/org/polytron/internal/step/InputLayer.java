package org.polytron.internal.step;

import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.Matrix;

/**
 * A member's first layer in training. Its gradient is too large to have one for each tile, so it is
 * found after all tiles, from their deltas. Threads then divide neurons and features, and never a
 * sum.
 */
sealed interface InputLayer permits PlainInput, RampInput {
  /** How the layer is cut. */
  Slices slices();

  /** The weights that a slice scores rows with. */
  Matrix weights(int slice);

  /**
   * Where a group's tiles are to leave the deltas: a matrix for each of some slices, with a row for
   * each of the batch.
   */
  Matrix[] deltas(int group);

  /** What those scores are multiplied by. */
  float sharpness();

  /** Begins a step, and returns whether it has taken all of it in a faster way of its own. */
  boolean begin();

  /** Sets the {@link RowGroup#factors} of some of a group's rows. */
  void weigh(RowGroup group, int from, int to);

  /** Begins the update, once the deltas are known, and returns the number of its tasks. */
  int beginUpdate();

  /** One of those tasks, on a member of the team. */
  void update(int task, int member);

  /** Ends the update, once all its tasks are done. */
  void endUpdate();

  /** A copy of the model's weights, times a factor. */
  Matrix layer(double factor);

  /** Adds a copy of its parameters and its constants to a state. */
  void save(NamedArrays arrays);
}
