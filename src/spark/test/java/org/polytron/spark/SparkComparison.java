package org.polytron.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.apache.spark.ml.classification.MultilayerPerceptronClassifier;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.polytron.data.Scale;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.io.Datasets;
import org.polytron.train.CceTrainer;

/**
 * Trains on a standalone cluster, beside one machine and MLlib's perceptron, and prints a line of
 * JSON for each case. The rows are cached in eight partitions; the perceptron gets each feature
 * over its largest magnitude. A time is that of {@code fit}; the first on the cluster includes
 * warming up.
 */
final class SparkComparison {
  private static final String USAGE =
      "expected TRAIN TEST [CASE...], a case being one-machine, shuffled, sorted, killed,"
          + " epochs=N, partitions=N, rounds=N or mlp=ITERATIONS";
  private static final List<String> ALL =
      List.of("one-machine", "shuffled", "sorted", "killed", "mlp=100");
  private static final int PARTITIONS = 8;
  private static final int HIDDEN_UNITS = 100;

  /** The job of a fit at whose start an executor is killed: about half way through the rounds. */
  private static final int FATAL_JOB = 15;

  private final StandaloneCluster cluster;
  private final org.polytron.data.Dataset train;
  private final org.polytron.data.Dataset test;
  private final float[] scales;
  private final Map<Form, Dataset<Row>> frames = new EnumMap<>(Form.class);

  private enum Form {
    SHUFFLED,
    SORTED,
    SCALED
  }

  private SparkComparison(StandaloneCluster cluster, Path trainFile, Path testFile)
      throws IOException {
    this.cluster = cluster;
    this.train = Datasets.read(trainFile);
    this.test = Datasets.read(testFile, train.schema()).withLabels(train.labels());
    this.scales = ScalingFitter.fit(Scale.MAX, new ColumnStatistics(train)).scales();
  }

  public static void main(String[] args) throws Exception {
    List<String> cases = args.length > 2 ? List.of(args).subList(2, args.length) : ALL;
    if (args.length < 2
        || !cases.stream()
            .allMatch(c -> ALL.contains(c) || c.matches("(epochs|partitions|rounds|mlp)=\\d+"))) {
      throw new IllegalArgumentException(USAGE);
    }
    try (StandaloneCluster cluster = new StandaloneCluster()) {
      SparkComparison comparison = new SparkComparison(cluster, Path.of(args[0]), Path.of(args[1]));
      for (String name : cases) {
        cluster.awaitExecutors();
        Map<String, Object> result = new LinkedHashMap<>(Map.of("case", name));
        comparison.run(name.split("="), result);
        System.out.println(new ObjectMapper().writeValueAsString(result));
      }
    }
  }

  private void run(String[] name, Map<String, Object> result) {
    switch (name[0]) {
      case "one-machine" -> {
        var model = timed(result, () -> CceTrainer.builder().build().fit(train));
        result.put("accuracy", model.evaluate(test).accuracy());
        result.put("log_loss", model.evaluate(test).logLoss().orElseThrow());
      }
      case "mlp" -> perceptron(Integer.parseInt(name[1]), result);
      case "killed" -> withKill(result);
      case "epochs" ->
          polytron(usual().setEpochs(Integer.parseInt(name[1])), frame(Form.SHUFFLED), result);
      case "partitions" ->
          polytron(usual().setPartitions(Integer.parseInt(name[1])), frame(Form.SHUFFLED), result);
      case "rounds" ->
          polytron(usual().setRounds(Integer.parseInt(name[1])), frame(Form.SHUFFLED), result);
      default -> polytron(usual(), frame(Form.valueOf(name[0].toUpperCase(Locale.ROOT))), result);
    }
  }

  private static PolytronClassifier usual() {
    return new PolytronClassifier().setPartitions(PARTITIONS);
  }

  private void polytron(
      PolytronClassifier estimator, Dataset<Row> data, Map<String, Object> result) {
    var model = timed(result, () -> estimator.fit(data));
    result.put("accuracy", accuracy(model::predict, Form.SHUFFLED));
    result.put(
        "log_loss",
        rows(test, Form.SHUFFLED).stream()
            .mapToDouble(row ->
                -Math.log(model.predictProbability(row.getAs(1)).apply((int) row.getDouble(0))))
            .average()
            .orElseThrow());
    result.put("settings", model.classifier().provenance());
    result.put("neurons", Model.of(model.classifier()).lead().layout().neurons());
    result.put("weights_hash", Model.of(model.classifier()).lead().layers().get(0).hashCode());
  }

  private void perceptron(int iterations, Map<String, Object> result) {
    Dataset<Row> data = frame(Form.SCALED);
    var estimator =
        new MultilayerPerceptronClassifier()
            .setLayers(new int[] {train.features(), HIDDEN_UNITS, train.labels().size()})
            .setMaxIter(iterations)
            .setSeed(0);
    var model = timed(result, () -> estimator.fit(data));
    result.put("accuracy", accuracy(model::predict, Form.SCALED));
  }

  private void withKill(Map<String, Object> result) {
    Dataset<Row> data = frame(Form.SHUFFLED);
    AtomicInteger jobs = new AtomicInteger();
    AtomicInteger lost = new AtomicInteger();
    SparkListener killer =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            if (jobs.incrementAndGet() == FATAL_JOB) {
              cluster.killExecutor();
            }
          }

          @Override
          public void onExecutorRemoved(SparkListenerExecutorRemoved executor) {
            lost.incrementAndGet();
          }
        };
    cluster.spark().sparkContext().addSparkListener(killer);
    polytron(usual(), data, result);
    cluster.spark().sparkContext().removeSparkListener(killer);
    result.put("jobs", jobs.get());
    result.put("executors_lost", lost.get());
  }

  /** The training rows, cached, in a seeded random order or sorted by class. */
  private Dataset<Row> frame(Form form) {
    Dataset<Row> frame = frames.computeIfAbsent(form, this::distribute);
    frame.count();
    return frame;
  }

  private Dataset<Row> distribute(Form form) {
    List<Row> rows = new ArrayList<>(rows(train, form));
    Collections.shuffle(rows, new Random(0));
    if (form == Form.SORTED) {
      rows.sort(Comparator.comparingDouble(row -> row.getDouble(0)));
    }
    return Frames.of(cluster.spark(), rows, PARTITIONS).cache();
  }

  private List<Row> rows(org.polytron.data.Dataset data, Form form) {
    return LongStream.range(0, data.rows())
        .mapToObj(i -> {
          double[] values = data.row(i);
          if (form == Form.SCALED) {
            Arrays.setAll(values, j -> values[j] * scales[j]);
          }
          return Frames.row(data.classOf(i), Vectors.dense(values).compressed(), 1);
        })
        .toList();
  }

  private double accuracy(ToDoubleFunction<Vector> model, Form form) {
    return rows(test, form).stream()
        .mapToInt(row -> model.applyAsDouble(row.getAs(1)) == row.getDouble(0) ? 1 : 0)
        .average()
        .orElseThrow();
  }

  private static <T> T timed(Map<String, Object> result, Supplier<T> work) {
    long began = System.nanoTime();
    T made = work.get();
    result.put("seconds", Math.round((System.nanoTime() - began) / 1e7) / 100.0);
    return made;
  }
}
