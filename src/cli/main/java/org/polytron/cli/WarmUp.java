package org.polytron.cli;

import java.io.File;
import java.util.Arrays;
import org.polytron.kernel.Adam;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.Muon;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * Has the default recipe's kernels compiled while the arguments and the data are read. Under the
 * launcher's options a few small calls do that. They take both sides of each branch, so that no
 * kernel is compiled twice.
 */
final class WarmUp {
  /** Enough to pass the thresholds in jvm.options. */
  private static final int CALLS = 256;

  /**
   * The rows and the inputs. With shorter loops, the compiler would not think them worth their
   * registers.
   */
  private static final int SIZE = 16;

  /** A hidden layer's width, and one that takes a sparse tile of each common width. */
  private static final int HIDDEN = 64;

  private static final int ALL_TILES = 64 + 32 + 16;

  /** A file of more bytes may have the rows for a gated layer. */
  private static final int LARGE_BYTES = 2 << 20;

  private final Kernels kernels = Kernels.fastest();
  private final RowKernels rows = kernels.rows();
  private final Matrix dense = ones();
  private final SparseRows sparse = SparseRows.of(dense);
  private final int[] firsts = new int[SIZE];
  private final float[] zeros = new float[SIZE * Matrix.BLOCK];

  private WarmUp() {}

  /** Starts on the kernels that a command with these arguments is likely to need. */
  static void start(String[] args) {
    Thread thread = new Thread(() -> new WarmUp().run(isLarge(args)), "polytron-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static boolean isLarge(String[] args) {
    long bytes = 0;
    for (String argument : args) {
      bytes = Math.max(bytes, new File(argument).length());
    }
    return bytes > LARGE_BYTES;
  }

  /** In about the order in which a run needs them. */
  private void run(boolean large) {
    fetching();
    products(dense, 6, HIDDEN);
    products(sparse, 1, ALL_TILES);
    products(dense, 8, Matrix.BLOCK);
    softmax();
    layers();
    products(dense, 4, HIDDEN);
    if (large) {
      products(dense, 6, HIDDEN / 2);
      products(dense, 4, HIDDEN / 2);
      gated();
    }
  }

  private void gated() {
    int count = 4;
    Matrix z = Matrix.zeros(count, HIDDEN);
    Matrix w = z.copy();
    Matrix mean = z.copy();
    Matrix h = Matrix.zeros(count, HIDDEN / 2 + 1);
    Matrix delta = Matrix.zeros(count, HIDDEN / 2);
    Muon muon = kernels.muon(HIDDEN, 1);
    repeat(() -> {
      rows.gate(z, h, count, 0, 0);
      rows.gateGradient(h, delta, z, count, 0);
      muon.look(1, zeros, z, w, mean, 0, count);
    });
  }

  private void fetching() {
    SparseRows entries = new SparseRows(SIZE);
    int[] lengths = new int[SIZE];
    Arrays.fill(lengths, SIZE + 1);
    Matrix values = dense.copy();
    float[] perColumn = new float[SIZE];
    repeat(() -> {
      rows.affine(values, 0, perColumn, perColumn);
      values.setRows(dense, firsts, SIZE);
      entries.setRows(sparse, firsts, SIZE);
      rows.unpack(sparse.indices(), firsts, lengths, 0, SIZE, entries);
    });
  }

  /** One tile of so many rows, without and with what it adds to. */
  private void products(Inputs x, int height, int neurons) {
    Matrix w = Matrix.zeros(SIZE, neurons);
    Matrix z = Matrix.zeros(SIZE, neurons);
    repeat(() -> {
      kernels.scores(x, w, z, 0, height);
      if (x instanceof SparseRows) {
        kernels.update(x, z, w, 0, height, 0, SIZE);
      } else {
        kernels.update(x, z, w, 0, SIZE, 0, height);
      }
    });
  }

  private void softmax() {
    ClassSoftmax softmax = kernels.softmax(NeuronLayout.uniform(2, SIZE));
    Matrix z = Matrix.zeros(SIZE, 2 * SIZE);
    float[] losses = new float[SIZE];
    repeat(() -> softmax.gradient(z, firsts, zeros, losses, 0, SIZE));
  }

  private void layers() {
    int count = 4;
    Matrix w = Matrix.zeros(count + 1, HIDDEN);
    Matrix g = w.copy();
    Matrix bias = g.rowView(count, count + 1);
    Matrix mean = w.copy();
    Matrix square = w.copy();
    Matrix h = Matrix.zeros(count, HIDDEN + 1);
    RowKernels.Ramps ramps = new RowKernels.Ramps(new float[count], firsts, zeros, zeros);
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    repeat(() -> {
      rows.runningSums(ramps, zeros, zeros, w, g, bias, 0, count);
      rows.relu(g, h, count, 0, 0);
      rows.reluGradient(h, g, count, 0);
      rows.sumBack(ramps, w, mean, g, zeros, zeros, 1, count);
      rows.sumBack(ramps, w, mean, g, zeros, zeros, 0, 1);
      rows.dots(w, g, zeros, zeros, 0, count);
      rows.combine(0, w, 0, g, 0, count);
      rows.adam(adam, 0, 1, zeros, g, w, mean, square, 0, count);
    });
  }

  private static void repeat(Runnable calls) {
    for (int call = 0; call < CALLS; call++) {
      calls.run();
    }
  }

  private static Matrix ones() {
    float[][] values = new float[SIZE][SIZE];
    for (float[] row : values) {
      Arrays.fill(row, 1);
    }
    return Matrix.of(values);
  }
}
