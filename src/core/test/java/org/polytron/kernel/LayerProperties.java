package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** The kernels around a layer's products: equal to the reference, and true to their equations. */
@PropertyDefaults(tries = 60, shrinking = ShrinkingMode.OFF)
class LayerProperties {
  @Property(seed = "1")
  void reluKeepsScalesOrDrops(@ForAll long seed, @ForAll int key) {
    Samples samples = new Samples(seed);
    Matrix z = samples.matrix(4, samples.width(), 3, 0.9);
    Matrix delta = samples.matrix(4, z.columns(), 3, 0.9);
    int dropped = samples.oneOf(0, 26, 128);
    float factor = 256f / (256 - dropped);
    Matrix h =
        agreed(
            Matrix.zeros(4, z.columns() + 1), (k, out) -> k.rows().relu(z, out, 3, key, dropped));
    Matrix back = agreed(delta, (k, out) -> k.rows().reluGradient(h, out, 3, dropped));
    for (int row = 0; row < 3; row++) {
      for (int j = 0; j < z.columns(); j++) {
        boolean off = dropped > 0 && h.get(row, j) == 0;
        Samples.assertWithin(
            0, off ? 0 : Math.max(0, z.get(row, j)) * factor, h.get(row, j), "h", row, j);
        Samples.assertWithin(
            0,
            h.get(row, j) > 0 ? delta.get(row, j) * factor : 0,
            back.get(row, j),
            "delta",
            row,
            j);
      }
      assertThat(h.get(row, z.columns())).isOne();
    }
    assertThat(h.row(3)).containsOnly(0);
    assertThat(back.row(3)).isEqualTo(delta.row(3));
  }

  @Example
  void dropoutDropsItsShareOfEveryRowAndColumn() {
    int side = 256;
    Matrix z = Matrix.zeros(side, side);
    Arrays.fill(z.array(), 1);
    Matrix h = Matrix.zeros(side, side + 1);
    Kernels.fastest().rows().relu(z, h, side, 7, 64);
    for (int i = 0; i < side; i++) {
      int line = i;
      // 64 expected, with a standard deviation of 7.
      assertThat(IntStream.range(0, side).filter(j -> h.get(line, j) == 0).count())
          .isBetween(34L, 94L);
      assertThat(IntStream.range(0, side).filter(j -> h.get(j, line) == 0).count())
          .isBetween(34L, 94L);
    }
  }

  @Property(seed = "2")
  void theInputGradientIsTheProductWithTheTranspose(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int inputs = samples.width();
    Matrix delta = samples.matrix(samples.oneOf(1, 5, 13), samples.width(), 1, 0.8);
    Matrix w = samples.matrix(inputs + 1, delta.columns(), 1, 1);
    Matrix g =
        agreed(
            Samples.nans(delta.rows(), inputs),
            (k, out) ->
                k.inputGradient(delta, w, Matrix.zeros(w.columns(), inputs), out, 0, delta.rows()));
    for (int row = 0; row < g.rows(); row++) {
      for (int f = 0; f < inputs; f++) {
        Samples.assertWithin(
            bound(w.columns()), dot(delta.row(row), w.row(f)), g.get(row, f), "g", row, f);
      }
    }
  }

  @Property(seed = "3")
  void dotsAreTheRowsProducts(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Matrix a = samples.matrix(5, samples.width(), 1, 0.8);
    Matrix b = samples.matrix(5, a.columns(), 1, 0.8);
    Matrix found =
        agreed(
            Matrix.zeros(1, 5),
            (k, out) -> {
              float[] dots = new float[5];
              k.rows().dots(a, b, new float[5 * Matrix.BLOCK], dots, 0, a.rows());
              out.setRow(0, dots);
            });
    for (int row = 0; row < 5; row++) {
      Samples.assertWithin(
          bound(a.columns()), dot(a.row(row), b.row(row)), found.get(0, row), "dot", row, 0);
    }
  }

  /** For the linear map S of the running sums, and any p and g: g . S p = p . S' g. */
  @Property(seed = "4")
  void summingBackIsTheTransposeOfTheRunningSums(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int n = samples.oneOf(1, 2, 9);
    RowKernels.Ramps ramps =
        new RowKernels.Ramps(
            new float[n],
            samples.random.ints(n, n + 1, n + 3).toArray(),
            samples.matrix(1, n, 1, 1).row(0),
            samples.matrix(1, n, 1, 1).row(0));
    IntStream.range(1, n).forEach(k -> ramps.carries()[k] = samples.random.nextInt(2));
    Matrix p = samples.matrix(n + 3, samples.width(), 1, 1);
    Matrix g = samples.matrix(n + 1, p.columns(), 1, 0.8);
    Matrix t =
        agreed(
            Samples.nans(n + 1, p.columns()),
            (k, out) -> {
              out.setRow(n, p, n);
              // In two ranges, where a run begins in the middle.
              int cut = ramps.carries()[n / 2] == 0 ? n / 2 : 0;
              for (int[] range : new int[][] {{cut, n}, {0, cut}}) {
                k.rows()
                    .runningSums(
                        ramps,
                        Samples.ones(n),
                        ramps.spans(),
                        p,
                        out,
                        out.rowView(n, n + 1),
                        range[0],
                        range[1]);
              }
            });
    Matrix e =
        agreed(
            Samples.nans(n + 3, p.columns()),
            (k, out) -> {
              Matrix spent = g.copy();
              float[] scratch = new float[(n + 3) * Matrix.BLOCK];
              float[] found = new float[n + 3];
              float[] expected = new float[n + 3];
              k.rows().beginBack(ramps, spent, out);
              // Where no run crosses the middle, the first half needs nothing of the second.
              int[][] halves = {{n / 2, n}, {0, n / 2}};
              for (int half : ramps.carries()[n / 2] == 0 ? new int[] {1, 0} : new int[] {0, 1}) {
                k.rows()
                    .sumBack(
                        ramps, spent, p, out, scratch, found, halves[half][0], halves[half][1]);
              }
              k.rows().dots(out, p, scratch, found, n, n + 3);
              k.rows().dots(out, p, scratch, expected, 0, n + 3);
              assertThat(found).isEqualTo(expected);
              assertThat(spent.array()).containsOnly(0);
            });
    double forward =
        IntStream.range(0, t.rows()).mapToDouble(row -> dot(g.row(row), t.row(row))).sum();
    double back =
        IntStream.range(0, p.rows()).mapToDouble(row -> dot(p.row(row), e.row(row))).sum();
    Samples.assertWithin(1e-4, forward, back, "product", n, p.columns());
  }

  @Property(seed = "5")
  void adamOnARangeIsAdamOnEachShrunkRow(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    Matrix w = samples.matrix(4, samples.width(), 1, 1);
    Matrix g = samples.matrix(4, w.columns(), 1, 0.8);
    Matrix zeros = Matrix.zeros(4, w.columns());
    float[] factors = {9, 2, -0.5f, 9};
    Matrix found =
        agreed(
            w,
            (k, out) ->
                k.rows().adam(adam, 0.1f, 0.5f, factors, g, out, zeros.copy(), zeros.copy(), 1, 3));
    for (int row = 0; row < 4; row++) {
      for (int j = 0; j < w.columns(); j++) {
        double scaled = factors[row] * g.get(row, j);
        double moved = 0.5 * w.get(row, j) - 0.1 * scaled / Math.sqrt(scaled * scaled + 1e-16);
        Samples.assertWithin(
            4 * Samples.ULP, row % 3 == 0 ? w.get(row, j) : moved, found.get(row, j), "w", row, j);
      }
    }
  }

  @Property(seed = "6")
  void aGateMultipliesItsHalvesOrDrops(@ForAll long seed, @ForAll int key) {
    Samples samples = new Samples(seed);
    int units = samples.width();
    Matrix z = samples.matrix(4, 2 * units, 3, 1);
    Matrix delta = samples.matrix(4, units, 3, 0.9);
    int dropped = samples.oneOf(0, 26, 128);
    float factor = 256f / (256 - dropped);
    Matrix h =
        agreed(Matrix.zeros(4, units + 1), (k, out) -> k.rows().gate(z, out, 3, key, dropped));
    Matrix back = agreed(z, (k, out) -> k.rows().gateGradient(h, delta, out, 3, dropped));
    for (int row = 0; row < 3; row++) {
      for (int j = 0; j < units; j++) {
        double a = z.get(row, j);
        double b = z.get(row, units + j);
        double on = a < 0 || (dropped > 0 && h.get(row, j) == 0) ? 0 : factor;
        // Two roundings of values up to 18.
        Samples.assertWithin(18 * Samples.ULP, on * a * b, h.get(row, j), "h", row, j);
        Samples.assertWithin(
            18 * Samples.ULP, on * delta.get(row, j) * b, back.get(row, j), "a", row, j);
        Samples.assertWithin(
            18 * Samples.ULP, on * delta.get(row, j) * a, back.get(row, units + j), "b", row, j);
      }
      assertThat(h.get(row, units)).isOne();
    }
    assertThat(h.row(3)).containsOnly(0);
    assertThat(back.row(3)).isEqualTo(z.row(3));
  }

  @Example
  void aGateDropsItsShare() {
    Matrix z = Matrix.zeros(64, 2 * 70);
    Arrays.fill(z.array(), 1);
    Matrix h = Matrix.zeros(64, 71);
    Kernels.fastest().rows().gate(z, h, 64, 7, 64);
    // 1120 expected, with a standard deviation of 29.
    assertThat(IntStream.range(0, 64 * 70).filter(i -> h.get(i / 70, i % 70) == 0).count())
        .isBetween(1000L, 1240L);
  }

  @Property(seed = "7")
  void combiningWeighsARangeOfRows(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Matrix x = samples.matrix(4, samples.width(), 1, 0.8);
    Matrix y = samples.matrix(4, x.columns(), 1, 0.8);
    Matrix found = agreed(y, (k, out) -> k.rows().combine(0.3f, x, -2, out, 1, 3));
    for (int row = 0; row < 4; row++) {
      for (int j = 0; j < x.columns(); j++) {
        Samples.assertWithin(
            2 * Samples.ULP,
            row % 3 == 0 ? y.get(row, j) : 0.3 * x.get(row, j) - 2 * y.get(row, j),
            found.get(row, j),
            "y",
            row,
            j);
      }
    }
  }

  private static double bound(int terms) {
    return terms * Math.sqrt(terms) * Samples.ULP;
  }

  private static double dot(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(j -> (double) a[j] * b[j]).sum();
  }

  static Matrix agreed(Matrix before, BiConsumer<Kernels, Matrix> call) {
    Matrix expected = before.copy();
    Matrix found = before.copy();
    call.accept(Kernels.reference(), expected);
    call.accept(Kernels.fastest(), found);
    assertThat(found.array()).isEqualTo(expected.array());
    return found;
  }
}
