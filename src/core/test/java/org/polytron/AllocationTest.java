package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.polytron.kernel.Adam;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.LaneLayer;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.Muon;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;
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
    NeuronLayout layout = NeuronLayout.of(33, 200);
    ClassSoftmax softmax = kernels.softmax(layout);
    int[] classes = {0, 1, 0, 1, 1};
    float[] factors = {1, 1, 1, 1, 1};
    float[] out = new float[5];
    float[] perColumn = new float[Matrix.padded(neurons)];
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    Map<String, Runnable> calls = new LinkedHashMap<>();
    for (Inputs inputs : List.of(x, SparseRows.of(x))) {
      for (int rows : new int[] {1, 5}) {
        String form = inputs + ", " + rows + " rows: ";
        calls.put(form + "gradient", () -> kernels.gradient(inputs, z, g, 0, rows, 0, 6));
        calls.put(form + "update", () -> kernels.update(inputs, z, g, 0, rows, 0, 6));
        calls.put(form + "scores", () -> kernels.scores(inputs, w, z, 0, rows));
      }
    }
    calls.put("class", () -> softmax.mostProbableClass(z, 0, out));
    calls.put("probabilities", () -> softmax.probabilities(z, 0, out));
    calls.put("softmax", () -> softmax.gradient(z, classes, factors, out, 0, 5));
    calls.put("adam", () -> kernels.rows().adam(adam, 0.1f, z, 0, g, m, v, 0));
    calls.put("noise", () -> kernels.rows().addNoise(g, 0, 1, perColumn));
    calls.put("scaling", () -> kernels.rows().affine(g, 0, perColumn, perColumn));
    Matrix h = Matrix.zeros(5, neurons + 1);
    Matrix terms = w.copy();
    RowKernels.Ramps ramps = new RowKernels.Ramps(new float[5], new int[5], perColumn, perColumn);
    calls.put("relu", () -> kernels.rows().relu(z, h, 5, 1, 9));
    calls.put("relu's gradient", () -> kernels.rows().reluGradient(h, z, 5, 0));
    Matrix bias = g.rowView(5, 6);
    calls.put(
        "running sums",
        () -> kernels.rows().runningSums(ramps, perColumn, perColumn, w, g, bias, 0, 5));
    float[] scratch = new float[5 * Matrix.BLOCK];
    float[] dots = new float[6];
    calls.put(
        "summing back", () -> kernels.rows().sumBack(ramps, g, w, terms, scratch, dots, 0, 5));
    SparseRows unpacked = new SparseRows(6);
    int[] packed = new int[2 * Matrix.BLOCK];
    calls.put(
        "unpacking",
        () -> {
          unpacked.clear();
          kernels.rows().unpack(packed, classes, classes, 0, 5, unpacked);
        });
    Matrix pairs = Matrix.zeros(5, 2 * neurons);
    calls.put("gate", () -> kernels.rows().gate(pairs, h, 5, 1, 9));
    calls.put("gate's gradient", () -> kernels.rows().gateGradient(h, z, pairs, 5, 0));
    Muon muon = kernels.muon(20, 1);
    Matrix direction = Matrix.of(Blobs.of(6, 20, 1).rows());
    Matrix momentum = direction.copy();
    Matrix moved = direction.copy();
    calls.put(
        "muon",
        () -> {
          muon.look(0.5f, factors, direction, moved, momentum, 0, 5);
          muon.correlate(0, direction, 0, direction.rows());
          muon.solve(0.1f);
          muon.move(direction, moved, 0, 6);
        });
    calls.put("dots", () -> kernels.rows().dots(z, z, scratch, out, 0, 5));
    for (Inputs source : List.of(x, SparseRows.of(x))) {
      Inputs target = source == x ? x.copy() : new SparseRows(6);
      calls.put(source + ": fetching", () -> target.setRows(source, classes, 5));
    }
    if (LaneLayer.suits(layout, 6, 32)) {
      LaneLayer lanes = new LaneLayer(layout, 6);
      calls.put("lanes", () -> lanes.step(x, 1, classes, perColumn, out, 0, 5));
    }
    assertStopAllocating(calls);
  }

  @Test
  void aWarmPredictionOfOneRowAllocatesNothing() {
    for (double density : new double[] {1, 0.1}) {
      Blobs blobs = Blobs.of(30, 20, density);
      Classifier model = Blobs.trainer().members(3).epochs(1).build().fit(blobs.data());
      double[] doubles = blobs.data().row(1);
      int[] indices = {2, 7};
      float[] values = {1, -1};
      assertStopAllocating(
          Map.of(
              "predict",
              () -> {
                model.predict(blobs.rows()[0]);
                model.predict(doubles);
                model.predict(indices, values);
              }));
    }
  }

  private static void assertStopAllocating(Map<String, Runnable> calls) {
    long began = System.nanoTime();
    Map<String, Long> bytes = new LinkedHashMap<>();
    do {
      calls.forEach((name, call) -> bytes.put(name, bytesOf200(call)));
      bytes.values().removeIf(count -> count == 0);
    } while (!bytes.isEmpty() && System.nanoTime() - began < PATIENCE_NANOS);
    assertThat(bytes).as("bytes allocated by 200 warm calls").isEmpty();
  }

  private static long bytesOf200(Runnable call) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 200; i++) {
      call.run();
    }
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}
