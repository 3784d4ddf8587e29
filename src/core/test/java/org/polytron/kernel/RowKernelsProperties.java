package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.polytron.kernel.Samples.ULP;
import static org.polytron.kernel.Samples.assertWithin;

import java.util.Arrays;
import java.util.function.BiConsumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(tries = 60, shrinking = ShrinkingMode.OFF)
class RowKernelsProperties {
  private static final Adam ADAM = new Adam(0.9f, 0.99f, 1e-8f);

  @Property(seed = "1")
  void affineShiftsAndScales(@ForAll long seed) {
    Samples samples = new Samples(seed);
    Matrix x = samples.matrix(3, samples.width(), 100, 0.8);
    float[] shift = perColumn(samples, x);
    float[] scale = perColumn(samples, x);
    Matrix found = agreedOnRow1(x, (k, out) -> k.affine(out, 1, shift, scale));
    for (int j = 0; j < x.columns(); j++) {
      double expected = ((double) x.get(1, j) - shift[j]) * scale[j];
      assertWithin(ULP * Math.abs(expected), expected, found.get(1, j), "two roundings", 1, j);
    }
  }

  @Property(seed = "2")
  void noiseStaysWithinItsAmplitude(@ForAll long seed, @ForAll int key) {
    Samples samples = new Samples(seed);
    Matrix x = samples.matrix(3, samples.width(), 1, 0.8);
    float[] amplitude = perColumn(samples, x);
    Matrix found = agreedOnRow1(x, (k, out) -> k.addNoise(out, 1, key, amplitude));
    for (int j = 0; j < x.columns(); j++) {
      assertWithin(65536 * Math.abs(amplitude[j]), x.get(1, j), found.get(1, j), "noise", 1, j);
    }
  }

  @Example
  void unitNoiseHasMean0Deviation1AndNoCorrelation() {
    int side = 256;
    Matrix x = Matrix.zeros(side, side);
    float[] amplitude = new float[side];
    Arrays.fill(amplitude, RowKernels.UNIT_NOISE);
    double[] sums = new double[4];
    for (int row = 0; row < side; row++) {
      Kernels.fastest().rows().addNoise(x, row, row, amplitude);
    }
    for (int row = 0; row < side; row++) {
      for (int j = 0; j < side; j++) {
        float value = x.get(row, j);
        sums[0] += value;
        sums[1] += value * value - 1;
        sums[2] += value * x.get(row, (j + 1) % side);
        sums[3] += value * x.get((row + 1) % side, j);
      }
    }
    // Each mean has a standard error of about 1 / side.
    assertThat(sums).containsExactly(new double[4], within(4.0 * side));
  }

  @Property(seed = "3")
  void adamFollowsItsEquations(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int steps = 5;
    Matrix w = samples.matrix(3, samples.width(), 1, 1);
    Matrix g =
        samples.matrix(steps, w.columns(), (float) Math.pow(10, samples.oneOf(-9, 0, 6)), 0.7);
    Matrix found =
        agreedOnRow1(
            w,
            (k, out) -> {
              Matrix m = Matrix.zeros(3, w.columns());
              Matrix v = Matrix.zeros(3, w.columns());
              for (int step = 0; step < steps; step++) {
                k.adam(ADAM, 0.1f, g, step, out, m, v, 1);
              }
            });
    for (int j = 0; j < w.columns(); j++) {
      double m = 0;
      double v = 0;
      double expected = w.get(1, j);
      for (int step = 0; step < steps; step++) {
        double gradient = g.get(step, j);
        m = ADAM.beta1() * m + (1 - ADAM.beta1()) * gradient;
        v = ADAM.beta2() * v + (1 - ADAM.beta2()) * (gradient * gradient + 1e-16);
        expected -= 0.1f * m / Math.sqrt(v);
      }
      // A step rounds a weight below 2 once, and a move below 0.3 six times.
      assertWithin(2 * steps * ULP, expected, found.get(1, j), "weight", 1, j);
    }
  }

  @Example
  void restingMomentsNeverTurnSubnormal() {
    for (Kernels kernels : Samples.BOTH) {
      Matrix m = Matrix.of(new float[] {1, -1});
      Matrix v = Matrix.of(new float[] {1e-12f, 0});
      Matrix w = Matrix.zeros(1, 2);
      for (int step = 0; step < 950; step++) {
        kernels.rows().adam(ADAM, 0, Matrix.zeros(1, 2), 0, w, m, v, 0);
      }
      for (float moment : new float[] {m.get(0, 0), m.get(0, 1), v.get(0, 0), v.get(0, 1)}) {
        assertThat(moment == 0 || Math.abs(moment) >= Float.MIN_NORMAL).as("%s", moment).isTrue();
      }
    }
  }

  private static float[] perColumn(Samples samples, Matrix x) {
    return Arrays.copyOf(samples.matrix(1, x.columns(), 3, 0.9).row(0), Matrix.padded(x.columns()));
  }

  private static Matrix agreedOnRow1(Matrix before, BiConsumer<RowKernels, Matrix> call) {
    Matrix expected = before.copy();
    Matrix found = before.copy();
    call.accept(Kernels.reference().rows(), expected);
    call.accept(Kernels.fastest().rows(), found);
    assertThat(found.array()).isEqualTo(expected.array());
    assertThat(found.row(0)).isEqualTo(before.row(0));
    assertThat(found.row(2)).isEqualTo(before.row(2));
    return found;
  }

  @Property(seed = "21")
  void packedEntriesComeBackAsTheyWere(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int count = samples.width();
    int[] indices =
        samples
            .random
            .ints(0, RowKernels.PACKED_COLUMNS)
            .distinct()
            .limit(count)
            .sorted()
            .toArray();
    float[] values = new float[count];
    int[] packed = new int[3 + count + Matrix.BLOCK];
    for (int p = 0; p < count; p++) {
      float exact = p % 5 == 0 ? 1 : samples.random.nextFloat();
      values[p] = RowKernels.packable(exact);
      Samples.assertWithin(0x1p-19, exact, values[p], "value", 0, p);
      packed[3 + p] = RowKernels.pack(indices[p], values[p]);
    }
    for (Kernels kernels : Samples.BOTH) {
      SparseRows out = new SparseRows(RowKernels.PACKED_COLUMNS);
      kernels.rows().unpack(packed, new int[] {0, 3, 3}, new int[] {0, 1, count}, 1, 3, out);
      assertThat(out.rows()).isEqualTo(2);
      assertThat(Arrays.copyOfRange(out.indices(), out.start(1), out.start(2))).isEqualTo(indices);
      assertThat(Arrays.copyOfRange(out.values(), out.start(1), out.start(2))).isEqualTo(values);
    }
  }
}
