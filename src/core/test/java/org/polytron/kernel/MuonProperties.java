package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/**
 * Muon's stages: equal to the reference, and true to Newton-Schulz on the whole matrix in double.
 */
@PropertyDefaults(tries = 40, shrinking = ShrinkingMode.OFF)
class MuonProperties {
  @Property(seed = "1")
  void aStepFollowsItsEquationsHoweverItIsCut(@ForAll long seed) {
    Samples samples = new Samples(seed);
    int rows = samples.oneOf(1, 2, 7, 40, 200);
    int columns = samples.oneOf(1, 3, 15, 16, 17, 33, 64);
    float size = samples.oneOf(0, 1) == 0 ? 1e-6f : 1e4f;
    Matrix g = samples.matrix(rows, columns, size, 0.8);
    Matrix m = samples.matrix(rows, columns, size, 1);
    Matrix w = samples.matrix(rows, columns, 1, 1);
    float[] factors = samples.matrix(1, rows, 2, 1).row(0);
    int cut = samples.random.nextInt(rows + 1);
    Matrix found =
        LayerProperties.agreed(
            w,
            (k, out) -> {
              Muon muon = k.muon(columns, 2);
              Matrix x = g.copy();
              Matrix momentum = m.copy();
              muon.look(0.5f, factors, x, out, momentum, cut, rows);
              muon.look(0.5f, factors, x, out, momentum, 0, cut);
              muon.correlate(1, x, cut, rows);
              muon.correlate(0, x, 0, cut);
              muon.solve(0.25f);
              muon.move(x, out, 0, cut);
              muon.move(x, out, cut, rows);
            });
    double[][] x = new double[rows][columns];
    for (int r = 0; r < rows; r++) {
      for (int j = 0; j < columns; j++) {
        double term = 0.1 * factors[r] * g.get(r, j);
        x[r][j] = 0.9 * (0.9 * m.get(r, j) + term) + term;
      }
    }
    double[][] expected = orthogonal(x);
    for (int r = 0; r < rows; r++) {
      for (int j = 0; j < columns; j++) {
        // Three iterations magnify a rounding of x'x by up to 3.4^6.
        Samples.assertWithin(
            2000 * Samples.ULP,
            0.5 * w.get(r, j) - 0.25 * expected[r][j],
            found.get(r, j),
            "w",
            r,
            j);
      }
    }
  }

  @Example
  void aWeakDirectionMovesAboutAsFarAsAStrongOne() {
    Matrix w = stepped(Matrix.of(new float[][] {{20, 0}, {0, 1}, {0, 0}}));
    assertThat(w.get(0, 0)).isBetween(-1.25f, -0.65f);
    assertThat(w.get(1, 1)).isBetween(-1.25f, -0.65f);
  }

  @Example
  void noDirectionMovesNothing() {
    assertThat(stepped(Matrix.zeros(3, 2)).array()).containsOnly(0);
  }

  private static Matrix stepped(Matrix x) {
    Matrix w = Matrix.zeros(x.rows(), x.columns());
    Muon muon = Kernels.fastest().muon(x.columns(), 1);
    muon.correlate(0, x, 0, x.rows());
    muon.solve(1);
    muon.move(x, w, 0, x.rows());
    return w;
  }

  private static double[][] orthogonal(double[][] direction) {
    double norm =
        Math.pow(
            Arrays.stream(gram(direction)).flatMapToDouble(Arrays::stream).map(v -> v * v).sum(),
            0.25);
    double[][] x =
        Arrays.stream(direction)
            .map(row -> Arrays.stream(row).map(v -> v / norm).toArray())
            .toArray(double[][]::new);
    for (int iteration = 0; iteration < 3; iteration++) {
      double[][] cubed = product(x, gram(x));
      double[][] fifth = product(cubed, gram(x));
      for (int r = 0; r < x.length; r++) {
        for (int j = 0; j < x[r].length; j++) {
          x[r][j] = 3.4445 * x[r][j] - 4.775 * cubed[r][j] + 2.0315 * fifth[r][j];
        }
      }
    }
    return x;
  }

  private static double[][] gram(double[][] x) {
    double[][] transposed = new double[x[0].length][];
    Arrays.setAll(transposed, j -> Arrays.stream(x).mapToDouble(row -> row[j]).toArray());
    return product(transposed, x);
  }

  private static double[][] product(double[][] a, double[][] b) {
    double[][] c = new double[a.length][b[0].length];
    for (int i = 0; i < a.length; i++) {
      for (int k = 0; k < b.length; k++) {
        for (int j = 0; j < b[k].length; j++) {
          c[i][j] += a[i][k] * b[k][j];
        }
      }
    }
    return c;
  }
}
