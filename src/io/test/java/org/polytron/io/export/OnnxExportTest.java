package org.polytron.io.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.polytron.io.export.RandomModels.FEATURES;
import static org.polytron.io.export.RandomModels.PLAIN;
import static org.polytron.io.export.RandomModels.everyStep;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule.LogisticRange;
import org.polytron.internal.rows.StoredRows;
import org.polytron.io.Datasets;
import org.polytron.io.ReadOptions;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.testing.DocExamples;
import org.polytron.testing.PublicData;
import org.polytron.train.CceTrainer;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;

class OnnxExportTest {
  private static final double TOLERANCE = 1e-5;

  private Path file;

  private record Answers(String[] labels, float[][] probabilities) {}

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("model.onnx");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DIVA")
  void everyMethodAgreesUnderEveryScalingStep(Method method) throws Exception {
    for (int classes : new int[] {2, 7}) {
      int[] counts =
          IntStream.range(0, classes)
              .map(k -> method == Method.CE ? 1 : method == Method.AAMSE ? FEATURES : 3 - k % 3)
              .toArray();
      for (boolean unitRows : new boolean[] {false, true}) {
        assertAgrees(
            RandomModels.of(method, PLAIN, everyStep(unitRows), null, counts),
            RandomModels.rows(500));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CCE, candidates, layer",
    "CCE, candidates, hidden",
    "CCE, candidates, gated",
    "CCE, candidates, 'layer,linear,smooth,centres'",
    "DIVA, hidden, '8,4'"
  })
  void binsHiddenLayersAndMembersAgree(Method method, String flag, String value) throws Exception {
    DatasetBuilder rows = new DatasetBuilder().allowMissing();
    for (double[] row : RandomModels.rows(300)) {
      rows.add(row, Double.isNaN(row[1]) ? "gap" : row[2] * row[3] > 0 ? "same" : "other", 1);
    }
    Trainer trainer =
        Trainer.of(method, Map.of(flag, value, "epochs", "10"), 1, TrainingListener.NONE);
    assertAgrees(trainer.fit(rows.build()), RandomModels.rows(500));
  }

  @Test
  void logisticAutoassociatorAgrees() throws Exception {
    LogisticRange range = new LogisticRange(-4, 7);
    assertAgrees(
        RandomModels.of(Method.AAMSE, PLAIN, everyStep(false), range, FEATURES, FEATURES, FEATURES),
        RandomModels.rows(500));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3000})
  void thousandClassesTakeSpaceInProportionToTheirNeurons(int firstCount) throws Exception {
    int[] counts = IntStream.range(0, 1000).map(k -> k == 0 ? firstCount : 2).toArray();
    Classifier model = RandomModels.of(Method.CCE, PLAIN, everyStep(false), null, counts);
    assertAgrees(model, RandomModels.rows(100));
    assertThat(Files.size(file)).isLessThan(60L * Model.of(model).lead().layout().neurons());
  }

  @Test
  void contrastSharpensTheProbabilities() throws Exception {
    Model plain = Model.of(RandomModels.of(Method.CCE, PLAIN, everyStep(true), null, 4, 7, 4));
    Model sharp =
        Model.ofLayer(
            plain.rule(),
            plain.labels(),
            plain.encoder(),
            plain.lead().layout().withContrast(32),
            plain.lead().layers().get(0));
    assertAgrees(sharp.classifier(), RandomModels.rows(200));
  }

  @Test
  void zeroRowStaysZeroUnderUnitRows() throws Exception {
    float[] ones = Scaling.identity(FEATURES, true).scales();
    Scaling unit = new Scaling(new double[0], new double[FEATURES], ones, new float[0], true, true);
    assertAgrees(RandomModels.of(Method.CCE, PLAIN, unit, null, 2, 2), new double[1][FEATURES]);
  }

  @Test
  void rowThatTheModelWouldRefuseGetsNoAnswer() throws Exception {
    Classifier model =
        RandomModels.of(Method.CCE, PLAIN, Scaling.identity(FEATURES, false), null, 2, 3);
    double[][] rows = {{Double.NaN, 0, 0, 0, 0}, {0, 1 / 0.0, 0, 0, 0}, {1, 2, 3, 4, 5}};
    Answers answers = run(model, rows);
    assertThat(answers.labels()).containsExactly("", "", model.predict(rows[2]));
    assertThat(answers.probabilities()[0][0]).isNaN();
    assertThat(answers.probabilities()[1][1]).isNaN();
  }

  @Test
  void refusesTextAndDatesByName() {
    for (Schema.Content content :
        List.of(
            new Schema.Dates(false, true, null, 1970, false),
            new Schema.Words(List.of("a", "b", "c"), new float[3]))) {
      Schema schema =
          new Schema.Table(
              List.of(
                  new Schema.Column("size", List.of("s", "l")),
                  new Schema.Column("note", List.of(), List.of(), content)),
              "label");
      Classifier model = RandomModels.of(Method.CE, schema, everyStep(false), null, 1, 1);
      assertThatThrownBy(() -> OnnxExport.write(model, file))
          .isInstanceOf(InvalidDataException.class)
          .hasMessageContaining("'note' holds");
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void takesATableWithCategoriesByName() throws Exception {
    Classifier model =
        CceTrainer.builder().build().fit(Datasets.read(Path.of("testdata/churn-train.csv")));
    OnnxExport.write(model, file);
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    try (OrtSession session = runtime.createSession(file.toString())) {
      assertThat(session.getInputNames())
          .containsExactly("plan", "months", "calls", "bill", "paperless");
      List<String> plans = List.of("monthly", "Yearly", "FAMILY", "unheard", "");
      for (int i = 0; i < 100; i++) {
        Map<String, Object> row =
            Map.of(
                "plan",
                plans.get(i % 5),
                "months",
                i % 70f,
                "calls",
                i % 7f,
                "bill",
                i % 9 == 0 ? Float.NaN : 20f + i,
                "paperless",
                i % 2 == 0 ? "no" : "true");
        Map<String, OnnxTensor> inputs = new HashMap<>();
        for (Map.Entry<String, Object> cell : row.entrySet()) {
          inputs.put(
              cell.getKey(),
              OnnxTensor.createTensor(
                  runtime,
                  cell.getValue() instanceof Float number
                      ? new float[][] {{number}}
                      : new String[][] {{(String) cell.getValue()}}));
        }
        try (OrtSession.Result result = session.run(inputs)) {
          assertThat((String[]) result.get("label").orElseThrow().getValue())
              .containsExactly(model.predict(row).label());
          assertThat(((float[][]) result.get("probabilities").orElseThrow().getValue())[0])
              .containsExactly(model.classScores(row), within((float) TOLERANCE));
        }
        inputs.values().forEach(OnnxTensor::close);
      }
    }
  }

  @Test
  void refusesOneByteOverTheLimitAndKeepsTheEarlierFile() throws Exception {
    Classifier model = RandomModels.of(Method.CE, PLAIN, everyStep(false), null, 1, 1);
    OnnxExport.write(model, file);
    byte[] bytes = Files.readAllBytes(file);
    OnnxExport.write(model, file, bytes.length);
    assertThatThrownBy(() -> OnnxExport.write(model, file, bytes.length - 1))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContainingAll(bytes.length + " bytes", "2 GB");
    assertThat(file).hasBinaryContent(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "letter/train.libsvm.xz, letter/test.libsvm.xz, 10",
    "mnist/train-images-idx3-ubyte.gz, mnist/t10k-images-idx3-ubyte.gz, 1"
  })
  void agreesOnPublicData(String trainFile, String testFile, int epochs) throws Exception {
    Dataset train = Datasets.read(PublicData.file(trainFile));
    Dataset test = Datasets.read(PublicData.file(testFile), train.schema());
    double[][] rows = LongStream.range(0, test.rows()).mapToObj(test::row).toArray(double[][]::new);
    long[] firstTwo = LongStream.range(0, train.rows()).filter(i -> train.classOf(i) < 2).toArray();
    CceTrainer trainer = CceTrainer.builder().epochs(epochs).build();
    assertAgrees(trainer.fit(train), rows);
    assertAgrees(
        trainer.fit(
            StoredRows.of(train.select(firstTwo)).withOnlyLabels(train.labels().subList(0, 2))),
        rows);
  }

  @Test
  void exampleInTheDocsRuns(@TempDir Path scratch) throws Exception {
    assertThat(DocExamples.run("docs/export.md", scratch)).contains("model.onnx", "model.npz");
  }

  @Test
  void aNumberThatMarksAMissingCellIsMissing(@TempDir Path folder) throws Exception {
    List<String> lines =
        IntStream.range(0, 200)
            .mapToObj(
                i -> (i % 5 == 0 ? -999 : i % 17) + "," + i % 3 + "," + (i % 5 == 0 || i % 17 > 9))
            .toList();
    Path data = Files.write(folder.resolve("a.csv"), lines);
    Classifier model =
        CceTrainer.builder()
            .build()
            .fit(
                Datasets.read(
                    data, ReadOptions.defaults().withMissing(List.of("-999")).withLabel("3")));
    assertThat(run(model, new double[][] {{-999, 1}}).probabilities()[0])
        .containsExactly(
            model.classScores(new double[] {Double.NaN, 1}),
            org.assertj.core.api.Assertions.within((float) TOLERANCE));
  }

  private void assertAgrees(Classifier model, double[][] rows) throws Exception {
    Answers answers = run(model, rows);
    assertThat(answers.probabilities() != null).isEqualTo(model.method().hasProbabilities());
    double largest = 0;
    int nearTies = 0;
    for (int i = 0; i < rows.length; i++) {
      float[] scores = model.classScores(rows[i]);
      String ours = model.predict(rows[i]);
      if (!ours.equals(answers.labels()[i])) {
        float best = scores[model.labels().indexOf(ours)];
        float theirs = scores[model.labels().indexOf(answers.labels()[i])];
        assertThat(Math.abs(theirs - best)).isLessThan((float) (2 * TOLERANCE * Math.max(1, best)));
        nearTies++;
      }
      for (int k = 0; answers.probabilities() != null && k < scores.length; k++) {
        largest = Math.max(largest, Math.abs(scores[k] - answers.probabilities()[i][k]));
      }
    }
    System.out.printf("%s: largest error %.1e, %d labels differ%n", model, largest, nearTies);
    assertThat(largest).isBetween(0.0, TOLERANCE);
    assertThat(nearTies).isLessThanOrEqualTo(rows.length / 100);
  }

  private Answers run(Classifier model, double[][] rows) throws Exception {
    OnnxExport.write(model, file);
    int features = Model.of(model).encoder().encodings().get(0).scaling().features();
    FloatBuffer values = FloatBuffer.allocate(rows.length * features);
    for (double[] row : rows) {
      for (double value : row) {
        values.put((float) value);
      }
    }
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    try (OrtSession session = runtime.createSession(file.toString());
        OnnxTensor input =
            OnnxTensor.createTensor(runtime, values.flip(), new long[] {rows.length, features});
        OrtSession.Result result = session.run(Map.of("input", input))) {
      Optional<OnnxValue> probabilities = result.get("probabilities");
      return new Answers(
          (String[]) result.get("label").orElseThrow().getValue(),
          probabilities.isPresent() ? (float[][]) probabilities.get().getValue() : null);
    }
  }
}
