package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.kernel.Samples.ULP;
import static org.polytron.kernel.Samples.assertWithin;
import static org.polytron.kernel.Samples.nans;

import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Both products: vector and scalar, dense and sparse give one result, close to a sum in double. */
@PropertyDefaults(tries = 120, shrinking = ShrinkingMode.OFF)
class ProductProperties {
  /** A layer, and the rows [r0, r1), features [f0, f1) and neurons [n0, n1) to work on. */
  record Job(Matrix x, Matrix w, Matrix z, int r0, int r1, int f0, int f1, int n0, int n1) {
    Matrix view(Matrix whole) {
      return whole.columnView(n0, n1);
    }
  }

  private interface Call {
    void run(Kernels kernels, Inputs x, Matrix output);
  }

  private interface Cells {
    double at(int row, int column);
  }

  @Provide
  Arbitrary<Job> jobs() {
    return Arbitraries.randomValue(random -> job(new Samples(random.nextLong())));
  }

  /**
   * Heights around the tiles of 4, 6 and 8; depths around a panel, and past the 1024 of batch 1.
   */
  private static Job job(Samples samples) {
    int[] small = {1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 17};
    int deep = samples.oneOf(127, 128, 129, 191, 192, 193, 321, 1025);
    int kind = samples.random.nextInt(8);
    int rows = kind == 0 ? deep : kind == 1 ? samples.oneOf(1, 5) : samples.oneOf(small);
    int features = kind == 1 ? deep : kind == 0 ? samples.oneOf(1, 5) : samples.oneOf(small);
    int neurons = samples.width();
    int[] r = samples.range(rows);
    int[] f = samples.range(features);
    int[] blocks = samples.range(Matrix.padded(neurons) / Matrix.BLOCK);
    return new Job(
        samples.matrix(rows, features, 4, samples.oneOf(1, 6, 10) / 10.0),
        samples.matrix(features, neurons, 4, 1),
        samples.matrix(rows, neurons, 4, 1),
        r[0],
        r[1],
        f[0],
        f[1],
        Math.min(blocks[0], neurons / Matrix.BLOCK) * Matrix.BLOCK,
        Math.min(neurons, blocks[1] * Matrix.BLOCK));
  }

  @Property(seed = "1")
  void scoresOverwriteTheirRows(@ForAll("jobs") Job j) {
    Matrix before = nans(j.z.rows(), j.z.columns());
    Matrix z = agreed(j, before, (k, x, out) -> k.scores(x, j.view(j.w), out, j.r0, j.r1));
    assertProduct(j, before, z, j.x::get, j.w, new int[] {j.r0, j.r1, 0, j.x.columns()}, false);
  }

  @Property(seed = "2")
  void addScoresAccumulatesOverItsFeatures(@ForAll("jobs") Job j) {
    Matrix z =
        agreed(j, j.z, (k, x, out) -> k.addScores(x, j.view(j.w), out, j.r0, j.r1, j.f0, j.f1));
    assertProduct(j, j.z, z, j.x::get, j.w, new int[] {j.r0, j.r1, j.f0, j.f1}, true);
  }

  @Property(seed = "3")
  void updateAccumulatesOverItsRows(@ForAll("jobs") Job j) {
    Matrix w = agreed(j, j.w, (k, x, out) -> k.update(x, j.view(j.z), out, j.r0, j.r1, j.f0, j.f1));
    assertProduct(
        j, j.w, w, (f, r) -> j.x.get(r, f), j.z, new int[] {j.f0, j.f1, j.r0, j.r1}, true);
  }

  @Property(seed = "4")
  void gradientOverwritesItsFeatures(@ForAll("jobs") Job j) {
    Matrix before = nans(j.w.rows(), j.w.columns());
    Matrix g =
        agreed(j, before, (k, x, out) -> k.gradient(x, j.view(j.z), out, j.r0, j.r1, j.f0, j.f1));
    assertProduct(
        j, before, g, (f, r) -> j.x.get(r, f), j.z, new int[] {j.f0, j.f1, j.r0, j.r1}, false);
  }

  @Property(seed = "5", tries = 60)
  void cuttingAJobIntoRangesChangesNoBit(@ForAll("jobs") Job j) {
    Kernels k = Kernels.fastest();
    int rows = j.x.rows();
    int features = j.x.columns();
    assertSame(
        j,
        j.z,
        (x, z) -> k.addScores(x, j.w, z, 0, rows, 0, features),
        (x, z) -> {
          k.addScores(x, j.w, z, 0, rows, 0, j.f0);
          k.addScores(x, j.w, z, j.r0, rows, j.f0, features);
          k.addScores(x, j.w, z, 0, j.r0, j.f0, features);
        });
    assertSame(
        j,
        j.w,
        (x, w) -> k.update(x, j.z, w, 0, rows, 0, features),
        (x, w) -> {
          k.update(x, j.z, w, 0, j.r0, 0, features);
          k.update(x, j.z, w, j.r0, rows, j.f0, features);
          k.update(x, j.z, w, j.r0, rows, 0, j.f0);
        });
  }

  @Property(seed = "6", tries = 60)
  void transposedGradientHasARowForEachFeatureThatOccurs(@ForAll("jobs") Job j) {
    SparseRows sparse = SparseRows.of(j.x);
    SparseTranspose transpose = new SparseTranspose(j.x.rows(), j.x.columns());
    transpose.apply(sparse, new int[] {0}, 1); // A used instance must do as a new one does.
    SparseRows byFeature =
        transpose.apply(sparse, IntStream.range(j.r0, j.r1).toArray(), j.r1 - j.r0);
    assertThat(IntStream.range(0, byFeature.rows()).map(transpose::feature).sorted().toArray())
        .isEqualTo(
            IntStream.range(0, j.x.columns())
                .filter(f -> IntStream.range(j.r0, j.r1).anyMatch(r -> j.x.get(r, f) != 0))
                .toArray());
    Matrix whole = j.w.copy();
    Kernels.reference().gradient(j.x, j.z, whole, j.r0, j.r1, 0, j.x.columns());
    int from = byFeature.rows() / 3;
    for (Kernels kernels : Samples.BOTH) {
      Matrix g = nans(byFeature.rows() - from, j.w.columns());
      kernels.gradient(byFeature, from, byFeature.rows(), j.z, g);
      for (int i = 0; i < g.rows(); i++) {
        assertThat(g.row(i)).isEqualTo(whole.row(transpose.feature(from + i)));
      }
    }
  }

  private static void assertSame(
      Job job, Matrix before, BiConsumer<Inputs, Matrix> whole, BiConsumer<Inputs, Matrix> cut) {
    Matrix expected = before.copy();
    whole.accept(job.x, expected);
    for (Inputs x : new Inputs[] {job.x, SparseRows.of(job.x)}) {
      Matrix found = before.copy();
      cut.accept(x, found);
      assertThat(found.array()).isEqualTo(expected.array());
    }
  }

  /** The result that all four ways give, padding included. */
  private static Matrix agreed(Job job, Matrix before, Call call) {
    Matrix expected = before.copy();
    call.run(Kernels.reference(), job.x, job.view(expected));
    for (Kernels kernels : Samples.BOTH) {
      for (Inputs x : new Inputs[] {job.x, SparseRows.of(job.x)}) {
        Matrix found = before.copy();
        call.run(kernels, x, job.view(found));
        assertThat(found.array()).as("%s on %s", kernels.name(), x).isEqualTo(expected.array());
      }
    }
    return expected;
  }

  /** The ranges are those of i and then of k in c[i,n] = sum of a[i,k] b[k,n]. */
  private static void assertProduct(
      Job job, Matrix before, Matrix found, Cells a, Matrix b, int[] ranges, boolean accumulates) {
    for (int i = 0; i < found.rows(); i++) {
      for (int n = 0; n < found.columns(); n++) {
        if (i < ranges[0] || i >= ranges[1] || n < job.n0 || n >= job.n1) {
          assertWithin(
              0,
              Float.floatToIntBits(before.get(i, n)),
              Float.floatToIntBits(found.get(i, n)),
              "untouched bits",
              i,
              n);
          continue;
        }
        double sum = accumulates ? before.get(i, n) : 0;
        double size = Math.abs(sum);
        for (int k = ranges[2]; k < ranges[3]; k++) {
          sum += a.at(i, k) * b.get(k, n);
          size += Math.abs(a.at(i, k) * b.get(k, n));
        }
        // Each term rounds at most twice, by half an ulp of a sum no larger than all the terms.
        assertWithin((ranges[3] - ranges[2]) * ULP * size, sum, found.get(i, n), "product", i, n);
      }
    }
  }
}
