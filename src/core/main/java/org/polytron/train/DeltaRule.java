package org.polytron.train;

import org.jspecify.annotations.Nullable;
import org.polytron.data.Batch;
import org.polytron.data.ScaledData;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.model.ModelParts.LogisticRange;

/** AAMSE's update, W += rate x' (x - o), for one class at a time. It belongs to one thread. */
final class DeltaRule {
  /** Columns that fill the widest row tile; for 784 features they take half of a 1 MB cache. */
  static final int SLICE = 128;

  /** The rows that a slice learns from while it is in the cache. */
  private static final int CHUNK_ROWS = 256;

  private static final Kernels KERNELS = Kernels.fastest();

  private final ScaledData source;
  private final @Nullable LogisticRange logistic;
  private final boolean selfConnected;
  private final int features;
  private final long[] rows;
  private final int[] steps;
  private final float[] sums = new float[Matrix.BLOCK];
  private Buffers buffers;

  /** A chunk's rows, its targets, and its deltas for a whole slice and for the last one. */
  private record Buffers(Batch batch, Matrix targets, Matrix deltas, Matrix lastDeltas) {}

  /** The two arrays hold a window's rows by class, and the step that each belongs to. */
  DeltaRule(
      ScaledData source,
      Settings settings,
      @Nullable LogisticRange logistic,
      long[] rows,
      int[] steps) {
    this.source = source;
    this.logistic = logistic;
    this.selfConnected = settings.is(Setting.SELF_CONNECTIONS, SelfConnections.ON);
    this.features = source.scaling().features();
    this.rows = rows;
    this.steps = steps;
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
        Matrix.zeros(capacity, SLICE),
        Matrix.zeros(capacity, features % SLICE));
  }

  /** Learns from a range of the window, and returns the sum of its squared errors. */
  double learn(Matrix[] slices, int from, int to, float rate) {
    double squares = 0;
    for (int first = from, end; first < to; first = end) {
      end = stepEnd(first, to);
      while (end < to && stepEnd(end, to) - first <= CHUNK_ROWS) {
        end = stepEnd(end, to);
      }
      load(first, end - first);
      for (int s = 0; s < slices.length; s++) {
        for (int at = first, next; at < end; at = next) {
          next = stepEnd(at, end);
          step(slices[s], s, at - first, next - first, rate / (next - at));
        }
        squares += RowKernels.drain(sums);
      }
    }
    return squares;
  }

  private int stepEnd(int first, int limit) {
    int end = first + 1;
    while (end < limit && steps[end] == steps[first]) {
      end++;
    }
    return end;
  }

  private void load(int first, int count) {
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
  }

  private void step(Matrix weights, int slice, int from, int to, float rate) {
    Inputs x = buffers.batch.inputs();
    Matrix targets = buffers.targets;
    Matrix deltas = weights.columns() == SLICE ? buffers.deltas : buffers.lastDeltas;
    KERNELS.scores(x, weights, deltas, from, to);
    for (int row = from; row < to; row++) {
      int at = deltas.offset(row);
      if (logistic != null) {
        KERNELS.rows().logistic(deltas.array(), at, deltas, row);
      }
      float factor = rate * buffers.batch.weights()[row];
      int targetAt = targets.offset(row) + slice * SLICE;
      KERNELS
          .rows()
          .residual(targets.array(), targetAt, deltas.array(), at, factor, deltas, row, sums);
    }
    KERNELS.update(x, deltas, weights, from, to, 0, features + 1);
    if (!selfConnected) {
      disconnect(weights, slice);
    }
  }
}
