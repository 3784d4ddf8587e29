package org.polytron.jmh;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.polytron.kernel.Adam;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.Muon;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/** The kernels that BLAS has no match for, each over a whole batch or a whole layer. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class OtherKernels {
  /** MNIST's share of non-zeros. */
  private static final double DENSITY = 0.19;

  private static final int NEURONS_PER_CLASS = 6;

  @Param({"polytron", "scalar"})
  public String implementation;

  @Param({
    "sparse-scores",
    "sparse-update",
    "class-softmax",
    "adam",
    "scaling",
    "noise",
    "residual",
    "input-gradient",
    "relu",
    "relu-gradient",
    "running-sums",
    "sum-back",
    "dots",
    "gate",
    "gate-gradient",
    "combine",
    "muon"
  })
  public String kernel;

  @Param("256x785x60")
  public String shape;

  private Runnable call;

  /** A kernel's call, and the matrix that it writes. Repeating it keeps the values ordinary. */
  private record Call(Matrix output, Runnable work) {
    Matrix once() {
      work.run();
      return output;
    }
  }

  @Setup
  public void check() {
    Call timed = call(implementation.equals("scalar") ? Kernels.reference() : Kernels.fastest());
    if (!timed.once().equals(call(Kernels.reference()).once())) {
      throw new IllegalStateException(kernel + " differs from the reference");
    }
    call = timed.work();
  }

  @Benchmark
  public void run() {
    call.run();
  }

  private Call call(Kernels kernels) {
    Shape s = Shape.parse(shape);
    SparseRows sparse = SparseRows.of(s.inputs(DENSITY));
    Matrix w = s.weights();
    Matrix z = s.scores();
    return switch (kernel) {
      case "sparse-scores" -> new Call(z, () -> kernels.scores(sparse, w, z, 0, s.rows()));
      case "sparse-update" ->
          new Call(w, () -> kernels.update(sparse, z, w, 0, s.rows(), 0, s.features()));
      case "class-softmax" -> softmax(kernels, z);
      case "adam" -> adam(kernels.rows(), w);
      case "input-gradient" -> {
        Matrix g = s.inputs(1);
        Matrix scratch = Matrix.zeros(w.columns(), g.columns());
        yield new Call(g, () -> kernels.inputGradient(z, w, scratch, g, 0, s.rows()));
      }
      case "relu", "relu-gradient" -> relu(kernels.rows(), z);
      case "gate", "gate-gradient" -> gate(kernels.rows(), z);
      case "combine" -> {
        Matrix x = w.copy();
        yield new Call(w, () -> kernels.rows().combine(0.5f, x, 0.5f, w, 0, w.rows()));
      }
      case "muon" ->
          muon(
              kernels.muon(Math.min(64, w.columns()), 1),
              w.columnView(0, Math.min(64, w.columns())).copy());
      case "running-sums", "sum-back", "dots" -> onRamps(kernels.rows(), w);
      default -> onInputs(kernels.rows(), s.inputs(1));
    };
  }

  private static Call softmax(Kernels kernels, Matrix z) {
    NeuronLayout layout = NeuronLayout.uniform(z.columns() / NEURONS_PER_CLASS, NEURONS_PER_CLASS);
    ClassSoftmax softmax = kernels.softmax(layout);
    int[] classes = IntStream.range(0, z.rows()).map(row -> row % layout.classes()).toArray();
    float[] factors = filled(z.rows(), 1);
    float[] losses = new float[z.rows()];
    return new Call(z, () -> softmax.gradient(z, classes, factors, losses, 0, z.rows()));
  }

  private static Call adam(RowKernels kernels, Matrix w) {
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    Matrix g = w.copy();
    Matrix m = Matrix.zeros(w.rows(), w.columns());
    Matrix v = m.copy();
    return new Call(
        w,
        () -> {
          for (int row = 0; row < w.rows(); row++) {
            kernels.adam(adam, 0.01f, g, row, w, m, v, row);
          }
        });
  }

  private Call relu(RowKernels kernels, Matrix z) {
    Matrix h = Matrix.zeros(z.rows(), z.columns() + 1);
    Call forward = new Call(h, () -> kernels.relu(z, h, z.rows(), 1, 26));
    forward.once();
    return kernel.equals("relu")
        ? forward
        : new Call(z, () -> kernels.reluGradient(h, z, z.rows(), 0));
  }

  private Call gate(RowKernels kernels, Matrix z) {
    int units = z.columns() / 2;
    Matrix h = Matrix.zeros(z.rows(), units + 1);
    Call forward = new Call(h, () -> kernels.gate(z, h, z.rows(), 1, 26));
    forward.once();
    float[][] ones = new float[z.rows()][];
    Arrays.fill(ones, filled(units, 1));
    Matrix delta = Matrix.of(ones);
    return kernel.equals("gate")
        ? forward
        : new Call(z, () -> kernels.gateGradient(h, delta, z, z.rows(), 0));
  }

  /**
   * All four stages, on one block of the columns. The direction that a step leaves is the next
   * one's gradient.
   */
  private static Call muon(Muon muon, Matrix w) {
    Matrix x = w.copy();
    Matrix m = w.copy();
    float[] factors = filled(w.rows(), 1);
    return new Call(
        w,
        () -> {
          muon.look(0.9f, factors, x, w, m, 0, w.rows());
          muon.correlate(0, x, 0, w.rows());
          muon.solve(0.01f);
          muon.move(x, w, 0, w.rows());
        });
  }

  /** Runs of 16 ramps, which share the last row as their slope. */
  private Call onRamps(RowKernels kernels, Matrix p) {
    int n = p.rows() - 2;
    float[] small = filled(n, 0.01f);
    RowKernels.Ramps ramps = new RowKernels.Ramps(new float[n], new int[n], small, small);
    for (int k = 0; k < n; k++) {
      ramps.carries()[k] = Math.min(k % 16, 1);
      ramps.slopes()[k] = n + 1;
    }
    Matrix t = Matrix.zeros(n + 1, p.columns());
    Matrix bias = t.rowView(n, n + 1);
    Call sums =
        new Call(
            t,
            () -> {
              bias.clear(0, 1);
              kernels.runningSums(ramps, small, small, p, t, bias, 0, n);
            });
    sums.once();
    Matrix dots = Matrix.zeros(1, p.rows());
    float[] scratch = new float[p.rows() * Matrix.BLOCK];
    return switch (kernel) {
      case "running-sums" -> sums;
      case "sum-back" -> {
        Matrix e = p.copy();
        yield new Call(
            e,
            () -> {
              kernels.beginBack(ramps, t, e);
              kernels.sumBack(ramps, t, p, e, scratch, dots.array(), 0, n);
            });
      }
      default -> new Call(dots, () -> kernels.dots(p, p, scratch, dots.array(), 0, p.rows()));
    };
  }

  private Call onInputs(RowKernels kernels, Matrix x) {
    float[] ones = filled(Matrix.padded(x.columns()), 1);
    float[] minusOnes = filled(ones.length, -1);
    float[] sums = new float[Matrix.BLOCK];
    return new Call(
        x,
        switch (kernel) {
          case "scaling" ->
              () -> {
                for (int row = 0; row < x.rows(); row++) {
                  kernels.affine(x, row, ones, minusOnes);
                }
              };
          case "noise" ->
              () -> {
                for (int row = 0; row < x.rows(); row++) {
                  kernels.addNoise(x, row, row, ones);
                }
              };
          case "residual" ->
              () -> {
                for (int row = 0; row < x.rows(); row++) {
                  kernels.residual(ones, 0, x.array(), x.offset(row), 1, x, row, sums);
                }
              };
          default -> throw new IllegalArgumentException("there is no kernel " + kernel);
        });
  }

  private static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }
}
