package org.polytron.jmh;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.util.function.Supplier;
import org.bytedeco.javacpp.FloatPointer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/** The two dense products of a training step, z = x w and w += x' z, in four implementations. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class DenseProducts {
  @Param({"polytron", "scalar", "openblas", "netlib"})
  public String implementation;

  @Param("256x785x60")
  public String shape;

  private Layer layer;

  /** One implementation's calls on its own copy of x, w and z, and a way to read w back. */
  private record Layer(Runnable scores, Runnable update, Supplier<float[]> weights) {
    /** The weights after both products, which depend on every score. */
    float[] step() {
      scores.run();
      update.run();
      return weights.get();
    }
  }

  @Setup
  public void check() {
    Flat.checkClose(implementation, layer("scalar").step(), layer(implementation).step());
    layer = layer(implementation);
  }

  @Benchmark
  public void scores() {
    layer.scores().run();
  }

  @Benchmark
  public void update() {
    layer.update().run();
  }

  private Layer layer(String name) {
    Shape size = Shape.parse(shape);
    return switch (name) {
      case "polytron" -> ours(Kernels.fastest(), size);
      case "scalar" -> ours(Kernels.reference(), size);
      case "openblas" -> openBlas(size);
      case "netlib" -> netlib(size);
      default -> throw new IllegalArgumentException("there is no implementation " + name);
    };
  }

  private static Layer ours(Kernels kernels, Shape s) {
    Matrix x = s.inputs(1);
    Matrix w = s.weights();
    Matrix z = s.scores();
    return new Layer(
        () -> kernels.scores(x, w, z, 0, s.rows()),
        () -> kernels.update(x, z, w, 0, s.rows(), 0, s.features()),
        () -> Flat.of(w));
  }

  private static Layer openBlas(Shape s) {
    FloatPointer x = Flat.offHeap(Flat.of(s.inputs(1)));
    FloatPointer w = Flat.offHeap(Flat.of(s.weights()));
    FloatPointer z = Flat.offHeap(Flat.of(s.scores()));
    int r = s.rows();
    int f = s.features();
    int n = s.neurons();
    return new Layer(
        () ->
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, r, n, f, 1, x, f, w, n, 0, z, n),
        () -> cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, f, n, r, 1, x, f, z, n, 1, w, n),
        () -> Flat.onHeap(w));
  }

  /** Its matrices are column-major, so it takes the transpose of each product. */
  private static Layer netlib(Shape s) {
    BLAS blas = JavaBLAS.getInstance();
    float[] x = Flat.of(s.inputs(1));
    float[] w = Flat.of(s.weights());
    float[] z = Flat.of(s.scores());
    int r = s.rows();
    int f = s.features();
    int n = s.neurons();
    return new Layer(
        () -> blas.sgemm("N", "N", n, r, f, 1, w, n, x, f, 0, z, n),
        () -> blas.sgemm("N", "T", n, f, r, 1, z, n, x, f, 1, w, n),
        () -> w);
  }
}
