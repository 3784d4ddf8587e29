package org.polytron.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.classification.OneVsRest;
import org.apache.spark.ml.classification.OneVsRestModel;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.internal.predict.Model;
import org.polytron.io.Datasets;
import org.polytron.io.ModelFiles;
import org.polytron.testing.DocExamples;
import org.polytron.train.CceTrainer;

class PolytronClassifierTest {
  private static final Path TRAIN = Path.of("testdata/shapes-train.csv");
  private static final Path TEST = Path.of("testdata/shapes-test.csv");
  private static final AtomicInteger FAILURES = new AtomicInteger();

  private static SparkSession spark;

  @TempDir Path folder;

  /** Two threads, and two attempts a task. The example in the docs stops the session. */
  @BeforeEach
  void startSpark() {
    spark = Loopback.session("local[2,2]").getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void partitionsSortedByClassScoreLikeOneMachine() throws IOException {
    List<Row> sorted =
        shapes(TRAIN).stream().sorted(Comparator.comparingDouble(row -> row.getDouble(0))).toList();
    PolytronClassificationModel model =
        new PolytronClassifier().setPartitions(4).fit(Frames.of(spark, sorted, 4));
    double alone =
        CceTrainer.builder()
            .build()
            .fit(Datasets.read(TRAIN))
            .evaluate(Datasets.read(TEST))
            .accuracy();
    List<Row> rows =
        model
            .transform(Frames.of(spark, shapes(TEST), 2))
            .select("label", "prediction", "features", "probability")
            .collectAsList();
    assertThat(rows.stream().filter(row -> row.get(0).equals(row.get(1))).count() / 300.0)
        .isGreaterThan(alone - 0.02);
    for (Row row : rows) {
      float[] ours = model.classifier().probabilities(row.<Vector>getAs(2).toArray());
      for (int k = 0; k < ours.length; k++) {
        assertThat(row.<Vector>getAs(3).apply(k)).isCloseTo(ours[k], within(1e-6));
      }
    }
    assertThat(model.classifier().provenance()).containsEntry("spark-partitions", "4");
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void oneVsRestHonoursWeightsAndAnAbsentClass() {
    // The rows are alike, so the weights alone decide. No row has the class 1.
    List<Row> rows =
        IntStream.range(0, 400)
            .mapToObj(i ->
                Frames.row(i % 4 == 0 ? 2 : 0, Vectors.dense(i % 7 / 7.0), i % 4 == 0 ? 20 : 1))
            .toList();
    Dataset<Row> data = Frames.of(spark, rows, 1);
    OneVsRest each =
        new OneVsRest().setClassifier(new PolytronClassifier().setNeurons(1).setSeed(5));
    assertThat(each.fit(data).transform(data).select("prediction").distinct().collectAsList())
        .extracting(row -> row.getDouble(0))
        .containsExactly(0.0);
    OneVsRestModel weighted = each.setWeightCol("weight").fit(data);
    assertThat(weighted.transform(data).select("prediction").distinct().collectAsList())
        .extracting(row -> row.getDouble(0))
        .containsExactly(2.0);
    PolytronClassificationModel part = (PolytronClassificationModel) weighted.models()[0];
    assertThat(part.getWeightCol()).isEqualTo("weight");
    assertThat(part.getOrDefault(part.seed())).isEqualTo(5L);
  }

  @Test
  void aCancelledJobsTaskEnds() throws Exception {
    Dataset<Row> data = Frames.of(spark, shapes(TRAIN), 1);
    CompletableFuture<?> fit =
        CompletableFuture.runAsync(() ->
            new PolytronClassifier()
                .setSettings("recipe=paper", "rate-decay=1", "neurons=200")
                .setEpochs(1_000_000)
                .fit(data));
    while (!isTraining() && !fit.isDone()) {
      Thread.sleep(20);
    }
    spark.sparkContext().cancelAllJobs();
    long began = System.nanoTime();
    while (isTraining() && System.nanoTime() - began < 30e9) {
      Thread.sleep(20);
    }
    System.out.println("the task ended after " + (System.nanoTime() - began) / 1_000_000 + " ms");
    assertThat(isTraining()).isFalse();
    assertThatThrownBy(fit::join).hasMessageContaining("cancelled");
  }

  private static boolean isTraining() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame ->
            frame.getClassName().equals(Rounds.class.getName())
                && frame.getMethodName().equals("advance"));
  }

  @Test
  void retriedTasksAndAnotherOrderWithinPartitionsGiveTheSameWeights() throws IOException {
    Dataset<Row> data = Frames.of(spark, shapes(TRAIN), 2);
    JavaRDD<Row> unreliable =
        data.sortWithinPartitions("label")
            .toJavaRDD()
            .map(row -> {
              if (TaskContext.get().attemptNumber() == 0 && row.getDouble(0) == 1) {
                FAILURES.incrementAndGet();
                throw new IllegalStateException("a first attempt, which is meant to fail");
              }
              return row;
            });
    PolytronClassifier estimator = new PolytronClassifier().setPartitions(3).setRounds(2);
    assertThat(
            Model.of(estimator.fit(spark.createDataFrame(unreliable, data.schema())).classifier()))
        .isEqualTo(Model.of(estimator.fit(data).classifier()));
    assertThat(FAILURES).hasPositiveValue();
  }

  @Test
  void taskThatIsHandedAShardWithoutItsDataBuildsItAgain() {
    byte[] row = new PackedRow(0, 1, 1, new int[] {0}, new double[] {7}).pack();
    JavaRDD<Shard> cached =
        context().parallelize(List.of(row), 1).map(bytes -> new Shard(List.of(bytes).iterator()));
    // A serialised cache hands out copies, as another executor's does.
    cached.persist(StorageLevel.MEMORY_ONLY_SER());
    assertThat(cached.map(Shard::hasData).collect()).containsExactly(false);
    assertThat(new LocalShardRdd(cached.rdd()).toJavaRDD().map(s -> s.data().row(0)).first())
        .containsExactly(7);
    cached.unpersist();
  }

  @Test
  void sumsUpATreeInTheOrderOfThePartitions() {
    List<float[]> terms =
        List.of(
            new float[] {1e8f, 1},
            new float[] {1, 2},
            new float[] {-1e8f, 3},
            new float[] {1, 4},
            new float[0]);
    assertThat(OrderedSum.of(context().parallelize(terms, 5), 2)).containsExactly(1, 10);
    // Arrays that large are added two at a time.
    assertThat(OrderedSum.of(context().parallelize(terms, 5), 1L << 30)).containsExactly(0, 10);
  }

  @Test
  void crossValidatesAndSavesInAPipeline() throws IOException {
    Dataset<Row> data = Frames.of(spark, shapes(TRAIN), 1);
    PolytronClassifier estimator =
        new PolytronClassifier().setSettings("noise=0").setPredictionCol("guess");
    Pipeline pipeline = new Pipeline().setStages(new PipelineStage[] {estimator});
    ParamMap[] grid = new ParamGridBuilder().addGrid(estimator.neurons(), new int[] {1, 8}).build();
    CrossValidatorModel tuned =
        new CrossValidator()
            .setEstimator(pipeline)
            .setEstimatorParamMaps(grid)
            .setEvaluator(new MulticlassClassificationEvaluator().setPredictionCol("guess"))
            .setNumFolds(2)
            .fit(data);
    assertThat(tuned.avgMetrics()[1]).isGreaterThan(tuned.avgMetrics()[0] + 0.1);

    PipelineModel best = (PipelineModel) tuned.bestModel();
    best.save(folder.resolve("model").toString());
    PolytronClassificationModel model = (PolytronClassificationModel) best.stages()[0];
    PolytronClassificationModel loaded =
        (PolytronClassificationModel)
            PipelineModel.load(folder.resolve("model").toString()).stages()[0];
    assertThat(Model.of(loaded.classifier())).isEqualTo(Model.of(model.classifier()));
    assertThat(loaded.getPredictionCol()).isEqualTo("guess");
    assertThat(
            Model.of(
                ModelFiles.load(
                    folder.resolve("model/stages/0_" + model.uid() + "/model.polytron"))))
        .isEqualTo(Model.of(model.classifier()));

    estimator.setSeed(5).save(folder.resolve("estimator").toString());
    assertThat(PolytronClassifier.load(folder.resolve("estimator").toString()).explainParams())
        .contains("(current: 5)", "guess");
  }

  @Test
  void weightsSetTheProbabilitiesAndAbsentLabelsKeepTheirPlace() {
    Dataset<Row> data =
        frame(400, i -> Frames.row(i % 2 * 10, Vectors.dense(i / 2 % 2), i % 2 == 0 ? 1 : 4));
    PolytronClassificationModel model =
        new PolytronClassifier()
            .setWeightCol("weight")
            .setSettings("recipe=paper", "batch=400", "rate=2")
            .fit(data);
    Vector probabilities = model.predictProbability(Vectors.dense(1));
    assertThat(probabilities.size()).isEqualTo(11);
    assertThat(probabilities.apply(10)).isCloseTo(0.8, within(0.05));
    assertThat(probabilities.apply(5)).isCloseTo(0, within(1e-30));
    assertThatThrownBy(() -> model.predict(Vectors.dense(1, 2)))
        .hasMessageContaining("size 1, found 2");
  }

  @Test
  void sampleIsBoundedAndHoldsARareClassAtItsTrueWeight() {
    Dataset<Row> data = frame(150_000, i -> Frames.row(i == 17 ? 1 : 0, Vectors.dense(i), 1));
    try (Shards shards = new Shards(data.selectExpr("label", "float(weight)", "features"), 2)) {
      List<Census> censuses = shards.shards().map(shard -> shard.census).collect();
      Census total = new Census();
      censuses.forEach(total::add);
      org.polytron.data.Dataset sample = StratifiedSample.draw(shards, censuses, total);
      assertThat(sample.classCounts()).containsExactly(49_999, 1);
      long rare = LongStream.range(0, 50_000).filter(i -> sample.classOf(i) == 1).sum();
      assertThat(sample.weightOf(rare)).isCloseTo(1 / 3f, within(1e-6f));
      assertThat(LongStream.range(0, 50_000).mapToDouble(i -> sample.row(i)[0]).average().orElse(0))
          .isCloseTo(75_000, within(800.0));
    }
  }

  @Test
  void shardsShareTheBatchOfAGatedLayerAndLearnAProduct() {
    IntFunction<Row> row =
        i -> {
          double a = Math.sin(1.7 * i);
          double b = Math.sin(2.9 * i + 1);
          return Frames.row(a * b > 0 ? 1 : 0, Vectors.dense(a, b), 1);
        };
    PolytronClassificationModel model =
        new PolytronClassifier().setEpochs(3).setPartitions(2).fit(frame(260_000, row));
    assertThat(model.classifier().provenance())
        .containsEntry("candidates", "gated")
        .containsEntry("batch", "2048")
        .containsEntry("rate", "0.18");
    assertThat(
            IntStream.range(-1000, 0)
                .mapToObj(row)
                .filter(r -> model.predict(r.getAs(1)) == r.getDouble(0))
                .count())
        .isGreaterThan(950);
  }

  @Test
  void learnsSparseFeaturesThatTheSampleLacks() {
    int rows = 20_000;
    IntFunction<Vector> word = i -> Vectors.sparse(rows, new int[] {i}, new double[] {3});
    PolytronClassificationModel model =
        new PolytronClassifier()
            .setSettings("neurons=1", "epochs=4", "dropout=0")
            .setPartitions(2)
            .setRounds(2)
            .fit(frame(rows, i -> Frames.row(i % 2, word.apply(i), 1)));
    assertThat(Model.of(model.classifier()).encoder().encodings().get(0).scaling().sparse())
        .isTrue();
    assertThat(IntStream.range(0, rows).filter(i -> model.predict(word.apply(i)) == i % 2).count())
        .isGreaterThan(rows * 95L / 100);
  }

  @Test
  void trainsWithMorePartitionsThanRows() {
    PolytronClassificationModel model =
        new PolytronClassifier()
            .setPartitions(5)
            .setRounds(3)
            .fit(frame(4, i -> Frames.row(i % 2, Vectors.dense(i % 2), 1)));
    assertThat(model.predict(Vectors.dense(0))).isZero();
    assertThat(model.predict(Vectors.dense(1))).isOne();
  }

  @Test
  void namesWhatIsWrong() {
    assertRefused(i -> Frames.row(i - 0.5, Vectors.dense(i), 1), "label: expected a whole number");
    assertRefused(i -> Frames.row(i, Vectors.zeros(i + 1), 1), "vectors of one size");
    assertRefused(i -> Frames.row(i, null, 1), "features: expected a value in every row");
    assertRefused(i -> Frames.row(i, Vectors.dense(Double.NaN), 1), "found NaN");
    assertRefused(i -> Frames.row(i, Vectors.dense(i), -1), "weight: expected");
    assertRefused(i -> Frames.row(i, Vectors.dense(i), 0), "no rows");
    assertThatThrownBy(() -> new PolytronClassifier().setSettings("nerons=2"))
        .hasMessageContaining("no setting 'nerons'");
  }

  @Test
  void exampleInTheDocsRuns() throws Exception {
    assertThat(DocExamples.run("docs/spark.md", folder)).containsPattern("accuracy (0\\.9|1\\.0)");
  }

  private static void assertRefused(IntFunction<Row> row, String message) {
    PolytronClassifier estimator = new PolytronClassifier().setWeightCol("weight").setPartitions(1);
    assertThatThrownBy(() -> estimator.fit(frame(2, row))).hasStackTraceContaining(message);
  }

  private static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  private static Dataset<Row> frame(int rows, IntFunction<Row> row) {
    return Frames.of(spark, IntStream.range(0, rows).mapToObj(row).toList(), 2);
  }

  private static List<Row> shapes(Path file) throws IOException {
    org.polytron.data.Dataset data = Datasets.read(file);
    return LongStream.range(0, data.rows())
        .mapToObj(i -> Frames.row(data.classOf(i), Vectors.dense(data.row(i)), 1))
        .toList();
  }
}
