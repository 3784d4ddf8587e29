package org.polytron.internal.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.fit.Fit;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.Oracle;
import org.polytron.train.CceTrainer;
import org.polytron.train.Epoch;
import org.polytron.train.Optimizer;
import org.polytron.train.Schedule;

/** Short runs against the equations, written plainly in double. Only the shuffle is shared. */
class StepTest {
  private static final int ROWS = 23;
  private static final int FEATURES = 20;
  private static final int EPOCHS = 3;
  private static final NeuronLayout LAYOUT = NeuronLayout.of(2, 17, 1);

  static Stream<Arguments> runs() {
    return Stream.of(
            "batch=1",
            "batch=5",
            "batch=99 rate-decay=0.5",
            "batch=5 schedule=linear temperature=2",
            "batch=5 weight-decay=0.1",
            "batch=1 weight-decay=2",
            "batch=8 skip=0.4",
            "batch=5 class-weights=1=3",
            "batch=5 class-weights=balanced",
            "optimizer=adam batch=5",
            "optimizer=adam batch=8 skip=0.4 weight-decay=0.1 schedule=linear class-weights=1=3",
            "batch=5 bias-rate=0.1",
            "optimizer=adam batch=5 bias-rate=3",
            "optimizer=pa",
            "optimizer=pa rate=100 weight-decay=0.001 skip=0.1")
        .flatMap(flags -> Stream.of(Arguments.of(flags, 1.0), Arguments.of(flags, 0.15)));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void weightsAndLossesFollowTheEquations(String given, double density) {
    Blobs blobs = Blobs.of(ROWS, FEATURES, density);
    float[] rowWeights = new float[ROWS];
    IntStream.range(0, ROWS).forEach(i -> rowWeights[i] = i % 4);
    Dataset data = blobs.data().withWeights(rowWeights);
    Map<String, String> flags = new HashMap<>(Map.of("rate", "0.1", "neurons", "0=2,1=17,2=1"));
    Arrays.stream(given.split(" "))
        .map(flag -> flag.split("=", 2))
        .forEach(f -> flags.put(f[0], f[1]));
    List<Epoch> epochs = new ArrayList<>();
    CceTrainer trainer =
        Blobs.trainer().scale(Scale.NONE).initScale(0.3).epochs(EPOCHS).set(flags).build();
    Plain plain = new Plain(blobs, rowWeights, Parts.start(trainer, data));
    assertThat(plain.sparse).isEqualTo(density < 1);

    // Unlike fit(), this steps over the rows of weight 0 too.
    Matrix found =
        Parts.weights(
            Fit.toEnd(
                Parts.start(trainer, data), Step::of, new RunData(data, null, 1), epochs::add, 1));

    // Up to 69 steps round weights near 1, and each step passes on the errors before it.
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      assertThat(epochs.get(epoch).loss()).isCloseTo(plain.epoch(epoch), within(2e-5));
    }
    for (int f = 0; f <= FEATURES; f++) {
      for (int n = 0; n < LAYOUT.neurons(); n++) {
        assertThat((double) found.get(f, n))
            .isCloseTo(plain.w[f][n] / plain.settings.get(Setting.TEMPERATURE), within(2e-5));
      }
    }
  }

  private static final class Plain {
    final Settings settings;
    final boolean sparse;
    final double[][] w = new double[FEATURES + 1][LAYOUT.neurons()];
    private final double[][] m = new double[FEATURES + 1][LAYOUT.neurons()];
    private final double[][] v = new double[FEATURES + 1][LAYOUT.neurons()];
    private final double[][] x = new double[ROWS][FEATURES + 1];
    private final double[] weights = new double[ROWS];
    private final int[] classes;
    private final int batch;
    private final double rowLength;
    private int steps;

    Plain(Blobs blobs, float[] rowWeights, RunState start) {
      settings = start.members().get(0).design().settings();
      sparse = start.outline().encoder().encodings().get(0).scaling().sparse();
      classes = blobs.labels();
      batch = settings.get(Setting.BATCH);
      IntStream.rangeClosed(0, FEATURES)
          .forEach(f ->
              Arrays.setAll(
                  w[f], n -> start.members().get(0).arrays().matrices().get("weights").get(f, n)));
      IntStream.range(0, ROWS)
          .forEach(i -> Arrays.setAll(x[i], f -> f < FEATURES ? blobs.rows()[i][f] : 1));
      rowLength = Math.sqrt(Arrays.stream(x).mapToDouble(Plain::squares).sum() / ROWS - 1);
      double[] totals = new double[Blobs.CLASSES];
      IntStream.range(0, ROWS).forEach(i -> totals[classes[i]] += rowWeights[i]);
      Arrays.setAll(
          weights,
          i ->
              switch (settings.text(Setting.CLASS_WEIGHTS)) {
                case "balanced" -> rowWeights[i] / totals[classes[i]];
                case "1=3" -> rowWeights[i] * (classes[i] == 1 ? 3 : 1);
                default -> rowWeights[i];
              });
      double mean = Arrays.stream(weights).average().orElseThrow();
      Arrays.setAll(weights, i -> weights[i] / mean);
    }

    /** Returns the mean loss. */
    double epoch(int epoch) {
      Permutation order =
          new Permutation(ROWS, Randomness.SHUFFLE.seed(settings.get(Setting.SEED), epoch));
      double loss = 0;
      for (int from = 0; from < ROWS; from += batch) {
        double done = (steps + 0.5) / (EPOCHS * Math.ceilDiv(ROWS, batch));
        double share =
            settings.is(Setting.SCHEDULE, Schedule.LINEAR)
                ? Math.min(done / 0.05, (1 - done) / 0.95)
                : Math.pow(settings.get(Setting.RATE_DECAY), epoch);
        int[] rows =
            IntStream.range(from, Math.min(ROWS, from + batch))
                .map(i -> (int) order.applyAsLong(i))
                .toArray();
        loss += step(rows, settings.get(Setting.RATE) * share);
      }
      return loss / ROWS;
    }

    private double step(int[] rows, double rate) {
      steps++;
      for (double[] row : w) {
        Arrays.setAll(row, n -> row[n] / (1 + rate * settings.get(Setting.WEIGHT_DECAY)));
      }
      Optimizer optimizer = settings.get(Setting.OPTIMIZER);
      double[][] g = new double[FEATURES + 1][LAYOUT.neurons()];
      boolean[] moves = new boolean[FEATURES + 1];
      double loss = 0;
      for (int i : rows) {
        double[] z = new double[LAYOUT.neurons()];
        Arrays.setAll(
            z, n -> IntStream.rangeClosed(0, FEATURES).mapToDouble(f -> x[i][f] * w[f][n]).sum());
        Oracle oracle = new Oracle(z, LAYOUT.first(classes[i]), LAYOUT.first(classes[i] + 1));
        double[] delta = IntStream.range(0, z.length).mapToDouble(oracle::gradient).toArray();
        loss += oracle.loss();
        double factor =
            switch (optimizer) {
              case SGD -> rate * weights[i] / rows.length;
              case ADAM, MUON -> weights[i] / batch / rowLength;
              case PA ->
                  Math.min(rate * weights[i], oracle.loss() / (squares(x[i]) * squares(delta)));
            };
        for (int f = 0; f <= FEATURES && oracle.loss() >= settings.get(Setting.SKIP); f++) {
          moves[f] |= !sparse || x[i][f] != 0;
          for (int n = 0; n < z.length; n++) {
            g[f][n] += factor * x[i][f] * delta[n];
          }
        }
      }
      for (int f = 0; f <= FEATURES; f++) {
        for (int n = 0; moves[f] && n < LAYOUT.neurons(); n++) {
          double move = optimizer == Optimizer.ADAM ? rate * adam(f, n, g[f][n]) : g[f][n];
          w[f][n] -= f < FEATURES ? move : move * settings.get(Setting.BIAS_RATE);
        }
      }
      return loss;
    }

    private double adam(int f, int n, double g) {
      m[f][n] = 0.9 * m[f][n] + 0.1 * g;
      v[f][n] = 0.99 * v[f][n] + 0.01 * (g * g + 1e-16);
      double move =
          m[f][n] / (1 - Math.pow(0.9, steps)) / Math.sqrt(v[f][n] / (1 - Math.pow(0.99, steps)));
      return f < FEATURES ? move / rowLength : move;
    }

    private static double squares(double[] values) {
      return Arrays.stream(values).map(value -> value * value).sum();
    }
  }
}
