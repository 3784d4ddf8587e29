package org.polytron.internal.fit;

import java.util.List;
import java.util.function.LongUnaryOperator;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.predict.Model;
import org.polytron.kernel.Matrix;

/** One member's weights in training, and the rule of its method that changes them. */
public interface Learner extends AutoCloseable {
  /** Makes the learner that goes on from a state, on at most so many threads. */
  interface Factory {
    Learner create(Model outline, MemberState state, int threads);
  }

  /** Where a member is in its training. A learner moves it on. */
  final class Position {
    /** The steps taken. */
    public long step;

    /** The sum of the losses of the current epoch's rows so far. */
    public double loss;
  }

  /** Whether a batch of so many rows keeps several threads busy. */
  static boolean isLarge(int batch) {
    return batch >= 1024;
  }

  /** The rows of a step. A run can stop between any two steps and go on to the same bits. */
  int stepRows();

  /** Takes the steps at positions [from, to) of an epoch's order. */
  void learn(
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long epoch,
      Position position);

  /** A copy of the member's layers as they stand. */
  List<Matrix> layers();

  /** A copy of all that this learner needs to go on. */
  NamedArrays arrays();

  /** Lets any helper threads end. */
  @Override
  default void close() {}
}
