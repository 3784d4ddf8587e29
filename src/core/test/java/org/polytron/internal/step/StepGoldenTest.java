package org.polytron.internal.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/**
 * Whole steps of the real learner against JAX in float64, from testdata/golden-steps.py, which has
 * the same formulas for the rows and the start.
 */
class StepGoldenTest {
  private static final int STEPS = 3;

  private static final int SCORED_ROWS = 12;
  private static final NeuronLayout LAYOUT = NeuronLayout.of(2, 3, 1);

  /** Of three features. Further features repeat them. */
  private static final int[] KNOT_COUNTS = {5, 1, 3};

  private static final float[] KNOTS = {-0.5f, -1.25f, 0.25f, 0.75f, 1.5f, 1, -1, 0.5f, 1.25f};

  /**
   * The steps move the scores by 0.1 and more. Adam and Muon both magnify the rounding of a small
   * gradient.
   */
  private static final double ROUNDING = 2e-4;

  static List<String> cases() throws IOException {
    return Files.readAllLines(
        Path.of(System.getProperty("polytron.root"), "testdata", "golden-steps.txt"));
  }

  /** A line has the flags, each step's total loss, and the first rows' scores after the last. */
  @ParameterizedTest(name = "case {index}")
  @MethodSource("cases")
  void lossesAndScoresMatch(String line) {
    String[] fields = line.split(";");
    Map<String, String> flags = new HashMap<>();
    Arrays.stream(fields[0].split(" "))
        .forEach(flag -> flags.put(flag.split("=")[0], flag.split("=")[1]));
    int features = Integer.parseInt(flags.getOrDefault("features", "3"));
    flags.remove("features");
    Settings settings = Settings.parse(Method.CCE, flags).over(Settings.paper(Method.CCE));
    int batch = settings.get(Setting.BATCH);
    Dataset data = rows(STEPS * batch, features);
    Encoding encoding =
        new Encoding(
            Scaling.identity(features, false),
            settings.get(Setting.BINS) > 0 ? bins(features) : null);
    Model outline =
        new Model(
            data.labels(),
            new Encoder(data.schema(), List.of(encoding)),
            List.of(),
            new Rule(Method.CCE),
            Map.of());
    Design design = new Design(settings, LAYOUT);
    double[] losses = numbers(fields[1]);
    Learner.Position position = new Learner.Position();
    try (Step step =
        Step.of(outline, new MemberState(design, STEPS, 0, 0, start(settings, encoding)), 2)) {
      for (int s = 0; s < STEPS; s++) {
        position.loss = 0;
        step.learn(
            new EncodedData(data, encoding),
            row -> row,
            (long) s * batch,
            (s + 1L) * batch,
            0,
            position);
        assertThat(position.loss / batch)
            .as("loss %d", s)
            .isCloseTo(losses[s] / batch, within(ROUNDING));
      }
      Classifier model = outline.with(List.of(new Member(design, step.layers()))).classifier();
      double[] scores = numbers(fields[2]);
      assertThat(scores).hasSize(SCORED_ROWS * LAYOUT.neurons());
      for (int i = 0; i < scores.length; i++) {
        assertThat(
                (double) model.neuronScores(data.row(i / LAYOUT.neurons()))[i % LAYOUT.neurons()])
            .as("score %d", i)
            .isCloseTo(scores[i], within(ROUNDING));
      }
    }
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(" ")).mapToDouble(Double::parseDouble).toArray();
  }

  /** A scattered number in [-1, 1] that is exact as a float, and never 0. */
  private static float value(int stream, int row, int column) {
    long mixed = (stream * 7919L + row * 104729L + column * 1299709L) % 10007;
    return (mixed * mixed % 10007 % 256 * 2 - 255) / 256f;
  }

  private static Matrix matrix(int stream, int rows, int columns, float size) {
    Matrix matrix = Matrix.zeros(rows, columns);
    IntStream.range(0, rows * columns)
        .forEach(i ->
            matrix.set(i / columns, i % columns, size * value(stream, i / columns, i % columns)));
    return matrix;
  }

  private static Bins bins(int features) {
    float[] knots = new float[3 * features];
    IntStream.range(0, knots.length).forEach(k -> knots[k] = KNOTS[k % KNOTS.length]);
    return new Bins(IntStream.range(0, features).map(j -> KNOT_COUNTS[j % 3]).toArray(), knots);
  }

  private static Dataset rows(int count, int features) {
    Matrix x = matrix(9, count, features, 2);
    int[] classes =
        IntStream.range(0, count)
            .map(i -> (x.get(i, 0) * x.get(i, 2) > 0 ? 1 : 0) + (x.get(i, 1) > 0 ? 1 : 0))
            .toArray();
    return Dataset.of(IntStream.range(0, count).mapToObj(x::row).toArray(float[][]::new), classes);
  }

  private static NamedArrays start(Settings settings, Encoding encoding) {
    Architecture shape = Architecture.of(settings);
    NamedArrays arrays =
        new NamedArrays().put(Step.ROW_LENGTH, 2).put(ClassTotals.WEIGHTS, 1, 0.5, 2);
    if (!shape.ramped()) {
      return Parameter.fresh(
              Parameter.Role.PLAIN, 0, matrix(0, encoding.inputs(), LAYOUT.neurons(), 0.5f))
          .save(arrays);
    }
    double[] means =
        IntStream.range(0, encoding.inputs() - 1)
            .mapToDouble(k -> (1 + value(8, k, 0)) / 8)
            .toArray();
    int rows = RampBasis.of(encoding, means, 2).rows();
    float[] ones = new float[rows];
    Arrays.fill(ones, 1);
    Parameter.fresh(Parameter.Role.GAINS, 0, Matrix.of(ones))
        .save(arrays.put(RampBasis.MEANS, means));
    for (int l = 0; l < shape.layers(); l++) {
      Parameter.fresh(
              Parameter.Role.LAYER,
              l,
              matrix(
                  l,
                  l == 0 ? rows : shape.rows(l),
                  shape.columns(l, LAYOUT.neurons()),
                  l == 0 ? 1 : 0.25f))
          .save(arrays);
    }
    return arrays;
  }
}
