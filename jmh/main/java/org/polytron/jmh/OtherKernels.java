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
    "residual"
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
