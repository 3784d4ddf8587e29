package org.polytron.internal.autoassociator;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.predict.Rule.LogisticRange;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;

/**
 * AAMSE's update, W += rate x' (x - o), for one class at a time. It belongs to one thread.
 *
 * <p>A step of one row would read and write every weight for two multiply-adds. So on wide, dense
 * rows small steps are taken in blocks: one product scores the block, {@link RowProducts} corrects
 * each step's scores for the steps before it, and one product applies them all. Only the rounding
 * differs.
 */
final class DeltaRule {
  /** Columns that fill the widest row tile; for 784 features they take half of a 1 MB cache. */
  static final int SLICE = 128;

  /** The rows that a slice learns from while it is in the cache. */
  private static final int CHUNK_ROWS = 256;

  /** With fewer features, a block saves no more than its corrections cost. */
  private static final int BLOCK_FEATURES = 64;

  private static final Kernels KERNELS = Kernels.fastest();

  private final EncodedData source;
  private final @Nullable LogisticRange logistic;
  private final boolean selfConnected;
  private final int features;
  private final long[] rows;
  private final int[] steps;
  private final float[] sums = new float[Matrix.BLOCK];
  private final int blockRows;

  /** What a block's steps so far would have added to a slice's self-connections. */
  private final float[] diagonal = new float[SLICE];

  private Buffers buffers;

  /** A chunk's rows and targets, and its scores and deltas for a whole slice and for the last. */
  private record Buffers(
      Batch batch, Matrix targets, RowProducts earlier, Matrix[] scores, Matrix[] deltas) {}

  /** The two arrays hold a window's rows by class, and the step that each belongs to. */
  DeltaRule(
      EncodedData source,
      boolean selfConnected,
      @Nullable LogisticRange logistic,
      long[] rows,
      int[] steps) {
    this.source = source;
    this.logistic = logistic;
    this.selfConnected = selfConnected;
    this.features = source.scaling().features();
    this.rows = rows;
    this.steps = steps;
    this.blockRows =
        features < BLOCK_FEATURES || source.scaling().sparse() ? 1 : RowProducts.BLOCK_ROWS;
    this.buffers = allocate(Math.min(rows.length, CHUNK_ROWS));
  }

  /** The columns of a slice. */
  static int width(int features, int slice) {
    return Math.min(SLICE, features - slice * SLICE);
  }

  /** Sets to zero the weight from each feature to its own output. */
  static void disconnect(Matrix weights, int slice) {
    for (int j = 0; j < weights.columns(); j++) {
      weights.set(slice * SLICE + j, j, 0);
    }
  }

  private Buffers allocate(int capacity) {
    return new Buffers(
        new Batch(source.scaling(), capacity),
        Matrix.zeros(capacity, features + 1),
        new RowProducts(capacity, features + 1),
        bySlice(capacity),
        bySlice(capacity));
  }

  private Matrix[] bySlice(int capacity) {
    return new Matrix[] {
      Matrix.zeros(features < SLICE ? 0 : capacity, SLICE), Matrix.zeros(capacity, features % SLICE)
    };
  }

  /** Learns from a range of the window, and returns the sum of its squared errors. */
  double learn(Matrix[] slices, int from, int to, float rate) {
    double squares = 0;
    for (int first = from, end; first < to; first = end) {
      end = runEnd(first, to, CHUNK_ROWS);
      load(first, end);
      for (int s = 0; s < slices.length; s++) {
        for (int at = first, next; at < end; at = next) {
          next = runEnd(at, end, blockRows);
          block(slices[s], s, first, at - first, next - first, rate);
        }
        squares += RowKernels.drain(sums);
      }
    }
    return squares;
  }

  /** The end of as many whole steps as have at most {@code most} rows, or else of one step. */
  private int runEnd(int first, int limit, int most) {
    int end = stepEnd(first, limit);
    while (end < limit && end - first < most && stepEnd(end, limit) - first <= most) {
      end = stepEnd(end, limit);
    }
    return end;
  }

  private int stepEnd(int first, int limit) {
    int end = first + 1;
    while (end < limit && steps[end] == steps[first]) {
      end++;
    }
    return end;
  }

  private void load(int first, int end) {
    int count = end - first;
    if (count > buffers.targets.rows()) {
      buffers = allocate(count + count / 8);
    }
    source.load(buffers.batch, i -> rows[(int) i], first, count);
    Matrix targets = buffers.targets;
    for (int row = 0; row < count; row++) {
      int at = targets.offset(row);
      buffers.batch.inputs().copyRow(row, targets.array(), at);
      if (logistic != null) {
        logistic.toTargets(targets.array(), at, at + features);
      }
    }
    buffers.earlier.products().clear();
    for (int block = first, blockEnd; blockRows > 1 && block < end; block = blockEnd) {
      blockEnd = runEnd(block, end, blockRows);
      if (stepEnd(block, end) < blockEnd) {
        buffers.earlier.beginBlock(
            (Matrix) buffers.batch.inputs(), block - first, blockEnd - first);
      }
      for (int at = block, next; at < blockEnd; at = next) {
        next = stepEnd(at, blockEnd);
        buffers.earlier.addStep(block - first, at - first, next - first);
      }
    }
  }

  /** Takes the steps in rows [from, to) of the chunk that begins at {@code first} in the window. */
  private void block(Matrix weights, int slice, int first, int from, int to, float rate) {
    Inputs x = buffers.batch.inputs();
    Matrix scores = buffers.scores[weights.columns() == SLICE ? 0 : 1];
    Matrix deltas = buffers.deltas[weights.columns() == SLICE ? 0 : 1];
    KERNELS.scores(x, weights, scores, from, to);
    for (int at = from, previous = from, next; at < to; previous = at, at = next) {
      next = stepEnd(first + at, first + to) - first;
      if (at > from) {
        KERNELS.addScores(buffers.earlier.products(), deltas, scores, at, next, 0, deltas.rows());
        if (!selfConnected) {
          if (previous == from) {
            Arrays.fill(diagonal, 0f);
          }
          takeOutDiagonal((Matrix) x, slice * SLICE, deltas, scores, previous, at, next);
        }
      }
      for (int row = at; row < next; row++) {
        delta(slice, scores, deltas, row, rate / (next - at));
      }
    }
    KERNELS.update(x, deltas, weights, from, to, 0, features + 1);
    if (!selfConnected) {
      disconnect(weights, slice);
    }
  }

  /** Adds the step before to the diagonal, and takes that out of the scores of rows [from, to). */
  private void takeOutDiagonal(
      Matrix x, int column, Matrix deltas, Matrix scores, int previous, int from, int to) {
    float[] inputs = x.array();
    for (int row = previous; row < from; row++) {
      for (int j = 0, xAt = x.offset(row) + column, at = deltas.offset(row);
          j < deltas.columns();
          j++) {
        diagonal[j] += inputs[xAt + j] * deltas.array()[at + j];
      }
    }
    for (int row = from; row < to; row++) {
      for (int j = 0, xAt = x.offset(row) + column, at = scores.offset(row);
          j < scores.columns();
          j++) {
        scores.array()[at + j] -= inputs[xAt + j] * diagonal[j];
      }
    }
  }

  private void delta(int slice, Matrix scores, Matrix deltas, int row, float rate) {
    int at = scores.offset(row);
    if (logistic != null) {
      KERNELS.rows().logistic(scores.array(), at, scores, row);
    }
    Matrix targets = buffers.targets;
    int targetAt = targets.offset(row) + slice * SLICE;
    float factor = rate * buffers.batch.weights()[row];
    KERNELS
        .rows()
        .residual(targets.array(), targetAt, scores.array(), at, factor, deltas, row, sums);
  }
}
