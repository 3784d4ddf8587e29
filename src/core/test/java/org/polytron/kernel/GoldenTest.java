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
    List<Map<String, double[]>> cases = new ArrayList<>();
    Path file = Path.of(System.getProperty("polytron.root"), "testdata", "golden-cce.txt");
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
