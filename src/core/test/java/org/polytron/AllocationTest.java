package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.polytron.kernel.Adam;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.SparseRows;
import org.polytron.model.Classifier;

/** A vector that the JIT compiler fails to keep in a register shows up here, as allocation. */
class AllocationTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Reached only on failure: compiling takes about a second, or longer on a busy machine. */
  private static final long PATIENCE_NANOS = 60_000_000_000L;

  @Test
  void warmKernelsAllocateNothing() {
    Kernels kernels = Kernels.fastest();
    int neurons = 233; // Takes a tile of every width.
    Matrix x = Matrix.of(Blobs.of(5, 6, 0.7).rows());
    Matrix w = Matrix.of(Blobs.of(6, neurons, 1).rows());
    Matrix z = Matrix.zeros(5, neurons);
    Matrix g = w.copy();
    Matrix m = Matrix.zeros(6, neurons);
    Matrix v = m.copy();
    ClassSoftmax softmax = kernels.softmax(NeuronLayout.of(33, 200));
    int[] classes = {0, 1, 0, 1, 1};
    float[] factors = {1, 1, 1, 1, 1};
    float[] out = new float[5];
    float[] perColumn = new float[Matrix.padded(neurons)];
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    List<Runnable> calls = new ArrayList<>();
    for (Inputs inputs : List.of(x, SparseRows.of(x))) {
      for (int rows : new int[] {1, 5}) {
        calls.add(() -> kernels.gradient(inputs, z, g, 0, rows, 0, 6));
        calls.add(() -> kernels.update(inputs, z, g, 0, rows, 0, 6));
        calls.add(() -> kernels.scores(inputs, w, z, 0, rows));
      }
    }
    calls.add(() -> softmax.mostProbableClass(z, 0, out));
    calls.add(() -> softmax.probabilities(z, 0, out));
    calls.add(() -> softmax.gradient(z, classes, factors, out, 0, 5));
    calls.add(() -> kernels.rows().adam(adam, 0.1f, z, 0, g, m, v, 0));
    calls.add(() -> kernels.rows().addNoise(g, 0, 1, perColumn));
    calls.add(() -> kernels.rows().affine(g, 0, perColumn, perColumn));
    assertStopsAllocating(() -> calls.forEach(Runnable::run));
  }

  @Test
  void aWarmPredictionOfOneRowAllocatesNothing() {
    for (double density : new double[] {1, 0.1}) {
      Blobs blobs = Blobs.of(30, 20, density);
      Classifier model = Blobs.trainer().epochs(1).build().fit(blobs.data());
      double[] doubles = blobs.data().row(1);
      int[] indices = {2, 7};
      float[] values = {1, -1};
      assertStopsAllocating(
          () -> {
            model.predict(blobs.rows()[0]);
            model.predict(doubles);
            model.predict(indices, values);
          });
    }
  }

  private static void assertStopsAllocating(Runnable calls) {
    long began = System.nanoTime();
    long bytes;
    do {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 200; i++) {
        calls.run();
      }
      bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
    } while (bytes > 0 && System.nanoTime() - began < PATIENCE_NANOS);
    assertThat(bytes).as("bytes allocated by 200 warm calls").isZero();
  }
}
