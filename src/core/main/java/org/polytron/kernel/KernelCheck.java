package org.polytron.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** Holds this machine's kernels to the scalar reference, on seeded values in awkward shapes. */
public final class KernelCheck {
  /** Long enough for the JIT compiler to replace the code under test while it is being checked. */
  private static final long NANOS = 1_500_000_000;

  /**
   * Rows, features and neurons. 233 neurons take a tile of every width; 200 features, two panels.
   */
  private static final int[][] SHAPES = {
    {1, 37, 233}, {7, 5, 233}, {13, 200, 3}, {9, 3, 60}, {2, 1, 17}
  };

  /**
   * What a check found.
   *
   * @param kernels the {@link Kernels#name() name} of the kernels in use
   * @param errors each kernel's largest absolute difference from the reference; infinite for a NaN
   */
  public record Result(String kernels, Map<String, Double> errors) {
    /** Copies the map, and keeps its order. */
    public Result {
      errors = Collections.unmodifiableMap(new LinkedHashMap<>(errors));
    }

    public double largestError() {
      return Collections.max(errors.values());
    }

    /** The kernels promise the same bits as the reference, so any error is a failure. */
    public boolean passed() {
      return largestError() == 0;
    }
  }

  /** One call of a kernel, on an output that holds {@code before}. */
  private record Case(
      String kernel, Matrix before, Matrix expected, BiConsumer<Kernels, Matrix> call) {}

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Case> cases = new ArrayList<>();

  private KernelCheck() {
    for (int[] shape : SHAPES) {
      Matrix x = values(shape[0], shape[1], 0.6);
      addProducts("dense", x, shape[2]);
      addProducts("sparse", SparseRows.of(x), shape[2]);
      addSoftmax(shape[0], shape[2]);
      addLanes(x, shape[2]);
      addRowKernels(shape[2]);
      addLayerKernels(shape[0], shape[2]);
      addGate(shape[0], shape[2]);
      addMuon(shape[1], Math.min(shape[2], 70));
      addFetching(shape[2]);
    }
  }

  /** Checks every kernel of {@link Kernels#fastest()}, over and over for a second and a half. */
  public static Result run() {
    return run(Kernels.fastest(), NANOS);
  }

  static Result run(Kernels kernels, long nanos) {
    List<Case> cases = new KernelCheck().cases;
    Map<String, Double> errors = new LinkedHashMap<>();
    long began = System.nanoTime();
    do {
      for (Case each : cases) {
        Matrix output = each.before().copy();
        each.call().accept(kernels, output);
        double error = error(each.expected(), output);
        errors.put(each.kernel(), Math.max(error, errors.getOrDefault(each.kernel(), 0.0)));
      }
    } while (System.nanoTime() - began < nanos);
    return new Result(kernels.name(), errors);
  }

  private static double error(Matrix expected, Matrix found) {
    if (!expected.isFinite() || !found.isFinite()) {
      return Double.POSITIVE_INFINITY;
    }
    double largest = 0;
    for (int at = 0; at < expected.data.length; at++) {
      if (expected.data[at] != found.data[at]) {
        double gap = Math.abs((double) expected.data[at] - found.data[at]);
        largest = Double.isNaN(gap) ? Double.POSITIVE_INFINITY : Math.max(largest, gap);
      }
    }
    return largest;
  }

  private void addProducts(String form, Inputs x, int neurons) {
    int rows = x.rows();
    int features = x.columns();
    Matrix w = values(features, neurons, 1);
    Matrix z = values(rows, neurons, 1);
    add(form + " scores", z, (k, out) -> k.scores(x, w, out, 0, rows));
    add(form + " scores", z, (k, out) -> k.addScores(x, w, out, 0, rows, features / 3, features));
    add(form + " update", w, (k, out) -> k.update(x, z, out, 0, rows, 0, features));
    add(form + " gradient", w, (k, out) -> k.gradient(x, z, out, 0, rows, 0, features));
    if (x instanceof SparseRows sparse) {
      SparseRows byFeature = new SparseTranspose(rows, features).apply(sparse, upTo(rows), rows);
      add("sparse gradient", w, (k, out) -> k.gradient(byFeature, 0, byFeature.rows(), z, out));
    }
  }

  private void addSoftmax(int rows, int neurons) {
    NeuronLayout layout = NeuronLayout.of(1, neurons / 3, neurons - 1 - neurons / 3);
    Matrix z = values(rows, neurons, 1);
    int[] classes = new int[rows];
    for (int row = 0; row < rows; row++) {
      classes[row] = random.nextInt(layout.classes());
      // Far enough ahead, in some rows, that the other exponentials vanish.
      z.set(row, random.nextInt(neurons), 9f * row);
    }
    float[] factors = values(1, rows, 1).row(0);
    for (NeuronLayout each : List.of(layout, layout.withContrast(4))) {
      add(
          "class-softmax",
          z,
          (k, out) -> k.softmax(each).gradient(out, classes, factors, new float[rows], 0, rows));
      add(
          "class-softmax",
          Matrix.zeros(1, rows),
          (k, out) -> {
            float[] losses = new float[rows];
            k.softmax(each).losses(z, 1, classes, losses, 0, rows);
            out.setRow(0, losses);
          });
    }
    add(
        "loss and prediction",
        Matrix.zeros(rows, layout.classes() + 2),
        (k, out) -> {
          ClassSoftmax softmax = k.softmax(layout);
          float[] answers = new float[out.columns()];
          for (int row = 0; row < rows; row++) {
            softmax.probabilities(z, row, answers);
            answers[layout.classes()] = softmax.loss(z, row, classes[row]);
            answers[layout.classes() + 1] = (float) softmax.winner(z, row);
            out.setRow(row, answers);
          }
        });
  }

  private void addLanes(Matrix x, int neurons) {
    NeuronLayout layout = NeuronLayout.of(1, neurons - 1);
    int rows = x.rows();
    int[] classes = random.ints(rows, 0, 2).toArray();
    float[] factors = values(1, rows, 1).row(0);
    add(
        "rows across the lanes",
        values(x.columns(), neurons, 1),
        (k, w) -> {
          if (k.backend == Backend.Chosen.ACTIVE
              && LaneLayer.suits(layout, x.columns(), LaneLayer.ROWS)) {
            LaneLayer lanes = new LaneLayer(layout, x.columns());
            lanes.load(w);
            lanes.step(x, 1, classes, factors, new float[rows], 0, rows);
            lanes.store(w);
          } else {
            Matrix z = Matrix.zeros(rows, neurons);
            k.scores(x, w, z, 0, rows);
            k.softmax(layout).gradient(z, classes, factors, new float[rows], 0, rows);
            k.update(x, z, w, 0, rows, 0, x.columns());
          }
        });
  }

  private void addRowKernels(int columns) {
    int rows = 8;
    Matrix x = values(rows, columns, 1);
    Matrix g = values(rows, columns, 0.8);
    float[] shift = values(1, Matrix.padded(columns), 1).row(0);
    float[] scale = values(1, Matrix.padded(columns), 1).row(0);
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    add(
        "scaling",
        x,
        (k, out) -> {
          for (int row = 0; row < rows; row++) {
            k.rows().affine(out, row, shift, scale);
          }
        });
    add(
        "noise",
        x,
        (k, out) -> {
          for (int row = 0; row < rows; row++) {
            k.rows().addNoise(out, row, row, scale);
          }
        });
    add(
        "residual",
        x,
        (k, out) -> {
          float[] sums = new float[Matrix.BLOCK];
          for (int row = 0; row < rows; row++) {
            k.rows().residual(shift, 0, g.data, g.offset(row), 0.5f, out, row, sums);
          }
          out.set(0, 0, (float) RowKernels.drain(sums));
        });
    add(
        "adam",
        x,
        (k, out) -> {
          Matrix m = Matrix.zeros(rows, columns);
          Matrix v = Matrix.zeros(rows, columns);
          for (int step = 0; step < rows; step++) {
            k.rows().adam(adam, 0.1f, g, step, out, m, v, step % 2);
          }
          k.rows().adam(adam, 0.1f, 0.9f, shift, g, out, m, v, 1, rows);
        });
  }

  private void addLayerKernels(int rows, int columns) {
    Matrix z = values(rows, columns, 0.8);
    Matrix h = values(rows, columns + 1, 1);
    Matrix w = values(columns + 1, columns, 1);
    Matrix scratch = Matrix.zeros(columns, columns);
    add("relu", h, (k, out) -> k.rows().relu(z, out, rows, columns, 50));
    add("relu", z, (k, out) -> k.rows().reluGradient(h, out, rows, 50));
    add("input gradient", z, (k, out) -> k.inputGradient(z, w, scratch, out, 0, rows));
    float[] factors = values(1, 4, 1).row(0);
    RowKernels.Ramps ramps =
        new RowKernels.Ramps(
            new float[] {0, 1, 0, 0},
            new int[] {5, 5, 5, 3},
            new float[] {0.5f, 1, -2, 0},
            factors);
    Matrix terms = values(6, columns, 1);
    Matrix sums = values(5, columns, 1);
    add(
        "running sums",
        sums,
        (k, out) ->
            k.rows()
                .runningSums(ramps, factors, ramps.spans(), terms, out, out.rowView(4, 5), 0, 4));
    add(
        "running sums",
        terms,
        (k, out) -> {
          float[] dots = new float[6];
          Matrix gradient = sums.copy();
          k.rows().beginBack(ramps, gradient, out);
          k.rows().sumBack(ramps, gradient, terms, out, new float[4 * Matrix.BLOCK], dots, 0, 4);
          for (int row = 0; row < dots.length; row++) {
            out.set(row, 0, out.get(row, 0) + dots[row]);
          }
        });
    add(
        "dots",
        Matrix.zeros(1, rows),
        (k, out) -> {
          float[] dots = new float[rows];
          k.rows().dots(z, z, new float[rows * Matrix.BLOCK], dots, 0, rows);
          out.setRow(0, dots);
        });
  }

  private void addGate(int rows, int units) {
    Matrix z = values(rows, 2 * units, 0.8);
    Matrix h = values(rows, units + 1, 0.6);
    Matrix delta = values(rows, units, 1);
    add("gate", h, (k, out) -> k.rows().gate(z, out, rows, units, 50));
    add("gate", z, (k, out) -> k.rows().gateGradient(h, delta, out, rows, 50));
  }

  private void addMuon(int rows, int columns) {
    Matrix g = values(rows, columns, 0.8);
    Matrix m = values(rows, columns, 1);
    float[] factors = values(1, rows, 1).row(0);
    add(
        "muon",
        values(rows, columns, 1),
        (k, w) -> {
          Muon muon = k.muon(columns, 1);
          Matrix x = g.copy();
          muon.look(0.9f, factors, x, w, m.copy(), 0, rows);
          muon.correlate(0, x, 0, x.rows());
          muon.solve(0.1f);
          muon.move(x, w, 0, rows);
        });
  }

  private void addFetching(int count) {
    int width = Matrix.padded(count);
    byte[] bytes = new byte[width + Matrix.BLOCK];
    random.nextBytes(bytes);
    char[] chars = new char[width];
    for (int j = 0; j < width; j++) {
      chars[j] = (char) random.nextInt();
    }
    Matrix x = values(1, count, 0.4);
    add("fetching", Matrix.zeros(2, count), (k, out) -> k.backend.copyRows(x, new int[2], 2, out));
    int[] packed = new int[width + Matrix.BLOCK];
    Arrays.setAll(packed, j -> RowKernels.pack(j % count, random.nextFloat()));
    add(
        "fetching",
        Matrix.zeros(1, count),
        (k, out) -> {
          SparseRows unpacked = new SparseRows(count);
          k.rows().unpack(packed, new int[] {1, 0}, new int[] {1, count}, 0, 2, unpacked);
          unpacked.copyRow(1, out.data, out.start);
        });
    SparseRows entries = SparseRows.of(x);
    add(
        "fetching",
        Matrix.zeros(1, count),
        (k, out) -> {
          SparseRows twice = new SparseRows(count);
          twice.setRows(k.backend, entries, new int[2], 2);
          twice.copyRow(1, out.data, out.start);
        });
    add(
        "fetching",
        Matrix.zeros(4, width),
        (k, out) -> {
          int[] widened = new int[width];
          int[] indices = new int[width];
          float[] values = new float[width];
          k.backend.widen(bytes, out.data, out.start, width);
          k.backend.widen(chars, widened, 0, width);
          int listed = k.backend.listNonZeros(x.data, x.start, 0, count, indices, values, 0);
          for (int j = 0; j < width; j++) {
            out.set(1, j, (float) widened[j]);
            out.set(2, j, j < listed ? (float) indices[j] : -1);
            out.set(3, j, j < listed ? values[j] : -1);
          }
        });
  }

  private void add(String kernel, Matrix before, BiConsumer<Kernels, Matrix> call) {
    Matrix expected = before.copy();
    call.accept(Kernels.reference(), expected);
    cases.add(new Case(kernel, before, expected, call));
  }

  private Matrix values(int rows, int columns, double density) {
    Matrix matrix = Matrix.zeros(rows, columns);
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        matrix.set(row, column, random.nextDouble() < density ? random.nextFloat(-2, 2) : 0);
      }
    }
    return matrix;
  }

  private static int[] upTo(int count) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = i;
    }
    return numbers;
  }
}
