package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.kernel.Samples.assertWithin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A whole step against JAX's autodiff in float64, from testdata/golden-make.py. */
class GoldenTest {
  /** The scores are exact, which leaves a few roundings of each value. */
  private static final double RELATIVE = 1e-6;

  /** JAX takes y - t as a difference in double, and the file keeps 12 digits. */
  private static final double ABSOLUTE = 1e-12;

  static List<Map<String, double[]>> cases() throws IOException {
    return read("golden-cce.txt");
  }

  static List<Map<String, double[]>> networks() throws IOException {
    return read("golden-network.txt");
  }

  private static List<Map<String, double[]>> read(String name) throws IOException {
    List<Map<String, double[]>> cases = new ArrayList<>();
    Path file = Path.of(System.getProperty("polytron.root"), "testdata", name);
    for (String line : Files.readAllLines(file)) {
      String[] words = line.split(" ");
      if (words[0].equals("counts")) {
        cases.add(new HashMap<>());
      }
      cases
          .get(cases.size() - 1)
          .put(words[0], Arrays.stream(words).skip(1).mapToDouble(Double::parseDouble).toArray());
    }
    return cases;
  }

  @ParameterizedTest(name = "case {index}")
  @MethodSource("cases")
  void lossesAndGradientsMatch(Map<String, double[]> golden) {
    NeuronLayout layout = NeuronLayout.of(whole(golden.get("counts")));
    int[] classes = whole(golden.get("classes"));
    int rows = classes.length;
    Matrix x = matrix(golden.get("x"), rows);
    Matrix w = matrix(golden.get("w"), x.columns());
    for (Kernels kernels : Samples.BOTH) {
      Matrix z = Matrix.zeros(rows, layout.neurons());
      Matrix g = Matrix.zeros(w.rows(), layout.neurons());
      float[] losses = new float[rows];
      float[] paperLosses = new float[rows];
      ClassSoftmax softmax = kernels.softmax(layout);
      kernels.scores(x, w, z, 0, rows);
      for (int row = 0; row < rows; row++) {
        paperLosses[row] = softmax.paperLoss(z, row, classes[row]);
      }
      softmax.gradient(z, classes, Samples.ones(rows), losses, 0, rows);
      kernels.gradient(x, z, g, 0, rows, 0, w.rows());
      assertMatches(golden, "loss", Matrix.of(losses), ABSOLUTE);
      assertMatches(golden, "paper-loss", Matrix.of(paperLosses), ABSOLUTE);
      assertMatches(golden, "score-gradient", z, ABSOLUTE);
      // A sum of terms up to 1 that may cancel.
      assertMatches(golden, "weight-gradient", g, rows * Samples.ULP);
    }
  }

  @ParameterizedTest(name = "network {index}")
  @MethodSource("networks")
  void gradientsThroughRampsGainsAndAHiddenLayerMatch(Map<String, double[]> golden) {
    NeuronLayout layout = NeuronLayout.of(whole(golden.get("counts")));
    int[] classes = whole(golden.get("classes"));
    int[] slopes = whole(golden.get("slopes"));
    float[] spans = matrix(golden.get("spans"), 1).row(0);
    float[] gains = matrix(golden.get("gains"), 1).row(0);
    float[] shared = new float[slopes.length];
    float[] carries = new float[slopes.length];
    for (int k = 0; k < slopes.length; k++) {
      shared[k] = spans[k] * gains[slopes[k]];
      carries[k] = k > 0 && slopes[k] == slopes[k - 1] ? 1 : 0;
    }
    RowKernels.Ramps ramps =
        new RowKernels.Ramps(carries, slopes, spans, matrix(golden.get("means"), 1).row(0));
    int rows = classes.length;
    Matrix x = matrix(golden.get("x"), rows);
    Matrix p = matrix(golden.get("p"), gains.length);
    int width = p.columns();
    Matrix w = matrix(golden.get("w"), width + 1);
    for (Kernels kernels : Samples.BOTH) {
      Matrix t = Matrix.zeros(x.columns(), width);
      Matrix z = Matrix.zeros(rows, width);
      Matrix h = Matrix.zeros(rows, width + 1);
      Matrix out = Matrix.zeros(rows, layout.neurons());
      int n = slopes.length;
      t.setRow(n, p, n);
      kernels.rows().runningSums(ramps, gains, shared, p, t, t.rowView(n, n + 1), 0, n);
      kernels.scores(x, t, z, 0, rows);
      kernels.rows().relu(z, h, rows, 0, 0);
      kernels.scores(h, w, out, 0, rows);
      kernels.softmax(layout).gradient(out, classes, Samples.ones(rows), new float[rows], 0, rows);
      kernels.inputGradient(out, w, Matrix.zeros(layout.neurons(), width), z, 0, rows);
      kernels.rows().reluGradient(h, z, rows, 0);
      Matrix g = Matrix.zeros(t.rows(), width);
      Matrix e = Matrix.zeros(p.rows(), width);
      float[] dots = new float[p.rows()];
      kernels.gradient(x, z, g, 0, rows, 0, g.rows());
      float[] scratch = new float[p.rows() * Matrix.BLOCK];
      kernels.rows().beginBack(ramps, g, e);
      kernels.rows().sumBack(ramps, g, p, e, scratch, dots, 0, n);
      kernels.rows().dots(e, p, scratch, dots, n, p.rows());
      // Scores of up to 30 are rounded here, and sums of such terms may cancel.
      assertMatches(golden, "weights", t, Samples.ULP);
      assertMatches(golden, "hidden-gradient", z, 1e-5);
      assertMatches(golden, "parameter-gradient", e, 2e-5);
      assertMatches(golden, "gain-gradient", Matrix.of(dots), 1e-4);
    }
  }

  private static void assertMatches(
      Map<String, double[]> golden, String name, Matrix found, double absolute) {
    double[] expected = golden.get(name);
    assertThat(expected).hasSize(found.rows() * found.columns());
    for (int i = 0; i < expected.length; i++) {
      int row = i / found.columns();
      int column = i % found.columns();
      assertWithin(
          RELATIVE * Math.abs(expected[i]) + absolute,
          expected[i],
          found.get(row, column),
          name,
          row,
          column);
    }
  }

  private static int[] whole(double[] values) {
    return Arrays.stream(values).mapToInt(value -> (int) value).toArray();
  }

  private static Matrix matrix(double[] values, int rows) {
    Matrix matrix = Matrix.zeros(rows, values.length / rows);
    for (int i = 0; i < values.length; i++) {
      matrix.set(i / matrix.columns(), i % matrix.columns(), (float) values[i]);
    }
    return matrix;
  }
}
