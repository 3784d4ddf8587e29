package org.polytron.tribuo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.ConfigurationManager;
import com.oracle.labs.mlrg.olcut.provenance.ProvenanceUtil;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.internal.predict.Predictor;
import org.polytron.io.Datasets;
import org.polytron.model.Classifier;
import org.polytron.testing.DocExamples;
import org.polytron.testing.PublicData;
import org.polytron.train.CceTrainer;
import org.polytron.tribuo.TribuoPeer.Problem;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.ONNXExportable;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.ensemble.FullyWeightedVotingCombiner;
import org.tribuo.classification.ensemble.VotingCombiner;
import org.tribuo.classification.evaluation.LabelEvaluator;
import org.tribuo.dataset.DatasetView;
import org.tribuo.ensemble.BaggingTrainer;
import org.tribuo.evaluation.CrossValidation;
import org.tribuo.hash.HashingTrainer;
import org.tribuo.hash.ModHashCodeHasher;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tukaani.xz.XZInputStream;

class PolytronTrainerTest {
  private static org.polytron.internal.predict.Model describe(Classifier classifier) {
    return Predictor.of(classifier).model();
  }

  private static final Path SHAPES = Path.of("testdata/shapes-train.libsvm");
  private static final Map<String, String> SETTINGS = Map.of("neurons", "8", "seed", "3");

  private static Problem shapes;
  private static PolytronModel model;

  private final PolytronTrainer trainer = new PolytronTrainer(SETTINGS);

  @TempDir Path folder;

  @BeforeAll
  static void train() throws IOException {
    shapes = Problem.load(SHAPES, Path.of("testdata/shapes-test.libsvm"));
    model = new PolytronTrainer(SETTINGS).train(shapes.train());
  }

  @Test
  void trainsTheSameWeightsAsPolytronItself() throws IOException {
    assertThat(describe(model.classifier()).lead().layers().get(0))
        .isEqualTo(
            describe(CceTrainer.builder().set(SETTINGS).build().fit(Datasets.read(SHAPES)))
                .lead()
                .layers()
                .get(0));
    assertThat(model.classifier().schema().featureNames()).containsExactly("0", "1", "2", "3");
    assertThat(shapes.accuracy(model)).isGreaterThan(0.9);
  }

  @Test
  void aGatedModelSurvivesSerialising() {
    Model<Label> gated =
        new PolytronTrainer(Map.of("candidates", "gated", "members", "1")).train(shapes.train());
    assertThat(shapes.accuracy(Model.deserialize(gated.serialize()).castModel(Label.class)))
        .isEqualTo(shapes.accuracy(gated))
        .isGreaterThan(0.9);
  }

  @Test
  void crossValidates() {
    var folds = new CrossValidation<>(trainer, shapes.train(), new LabelEvaluator(), 3).evaluate();
    assertThat(folds)
        .hasSize(3)
        .allSatisfy(fold -> assertThat(fold.getA().averageAUCROC(false)).isGreaterThan(0.95));
    assertThat(trainer.getInvocationCount()).isEqualTo(3);
  }

  @Test
  void worksInAnEnsemble() {
    var bagging = new BaggingTrainer<>(trainer, new VotingCombiner(), 3);
    Model<Label> ensemble = bagging.train(shapes.train());
    assertThat(shapes.accuracy(Model.deserialize(ensemble.serialize()).castModel(Label.class)))
        .isGreaterThan(0.9);
  }

  @Test
  void exportsToOnnxAloneAndInAnEnsemble() throws Exception {
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    for (Model<Label> source :
        List.of(
            model,
            new BaggingTrainer<>(trainer, new FullyWeightedVotingCombiner(), 2)
                .train(shapes.train()))) {
      try (OrtSession session =
          runtime.createSession(
              ((ONNXExportable) source).exportONNXModel("org.example", 1).toByteArray())) {
        for (int i = 0; i < 20; i++) {
          Example<Label> example = shapes.train().getExample(i);
          float[][] row = new float[1][4];
          example.forEach(feature ->
              row[0][source.getFeatureIDMap().getID(feature.getName())] =
                  (float) feature.getValue());
          try (OnnxTensor input = OnnxTensor.createTensor(runtime, row);
              OrtSession.Result result = session.run(Map.of("input", input))) {
            float[] found = ((float[][]) result.get("output").orElseThrow().getValue())[0];
            source
                .predict(example)
                .getOutputScores()
                .values()
                .forEach(label ->
                    assertThat((double) found[source.getOutputIDInfo().getID(label)])
                        .isCloseTo(label.getScore(), within(1e-5)));
          }
        }
      }
    }
  }

  @Test
  void provenanceRebuildsTheTrainer() {
    List<ConfigurationData> configuration =
        ProvenanceUtil.extractConfiguration(model.getProvenance().getTrainerProvenance());
    try (ConfigurationManager manager = new ConfigurationManager()) {
      manager.addConfiguration(configuration);
      PolytronTrainer rebuilt = (PolytronTrainer) manager.lookup(configuration.get(0).getName());
      assertThat(describe(rebuilt.train(shapes.train()).classifier()))
          .isEqualTo(describe(model.classifier()));
    }
  }

  @Test
  void survivesProtobufJavaSerialisationAndCopying() throws Exception {
    Path file = folder.resolve("model.tribuo");
    model.serializeToFile(file);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(model);
    }
    Object read = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    Example<Label> example = shapes.test().getExample(0);
    for (Object other : List.of(Model.deserializeFromFile(file), read, model.copy())) {
      PolytronModel same = (PolytronModel) other;
      assertThat(same.getProvenance()).isEqualTo(model.getProvenance());
      assertThat(describe(same.classifier())).isEqualTo(describe(model.classifier()));
      assertThat(same.predict(example).distributionEquals(model.predict(example))).isTrue();
    }
  }

  @Test
  void exampleWeightsSetTheProbabilities() {
    Dataset<Label> data =
        data(
            400,
            i -> {
              Example<Label> example = example(i % 2 == 0 ? "light" : "heavy", "x", i / 2 % 2 + 1);
              example.setWeight(i % 2 == 0 ? 1 : 4);
              return example;
            });
    PolytronTrainer plain =
        new PolytronTrainer(Map.of("recipe", "paper", "batch", "400", "rate", "2"));
    Prediction<Label> prediction = plain.train(data).predict(example("?", "x", 1));
    assertThat(prediction.getOutput().getLabel()).isEqualTo("heavy");
    assertThat(prediction.getOutput().getScore()).isCloseTo(0.8, within(0.05));
  }

  @Test
  void sparseExamplesStaySparseAndNameTheirTopFeatures() {
    PolytronModel text = trainer.train(documents());
    assertThat(describe(text.classifier()).encoder().encodings().get(0).scaling().sparse())
        .isTrue();
    assertThat(text.predict(example("?", "topic1", 1)).getOutput().getLabel()).isEqualTo("c1");
    assertThat(text.getTopFeatures(3).get("c2"))
        .hasSize(3)
        .anyMatch(feature -> feature.getA().equals("topic2") && feature.getB() > 0);
    assertThat(text.getTopFeatures(-1).get("c0")).hasSize(103);
  }

  @Test
  void learnsFromHashedFeaturesThatCollide() {
    Dataset<Label> data = documents();
    Model<Label> hashed =
        new HashingTrainer<>(trainer, new ModHashCodeHasher(50, "some salt")).train(data);
    assertThat(new LabelEvaluator().evaluate(hashed, data).accuracy()).isGreaterThan(0.95);
  }

  @Test
  void keepsTheFractionsOfAColumnWithALargeOffset() {
    Dataset<Label> data = data(200, i -> example(i % 2 == 0 ? "a" : "b", "t", 1e9 + i % 2 * 0.5));
    assertThat(new LabelEvaluator().evaluate(trainer.train(data), data).accuracy()).isOne();
  }

  @Test
  void scoresALabelThatAViewHasNoExampleOf() {
    Dataset<Label> data = documents();
    int[] rows = IntStream.range(0, data.size()).filter(i -> i % 3 != 2).toArray();
    Dataset<Label> view =
        new DatasetView<>(data, rows, data.getFeatureIDMap(), data.getOutputIDInfo(), "two");
    assertThat(
            trainer.train(view).predict(data.getExample(2)).getOutputScores().get("c2").getScore())
        .isZero();
  }

  @Test
  void namesWhatIsWrong() {
    assertThatThrownBy(() -> new PolytronTrainer(Map.of("epochs", "0")))
        .hasMessageContaining("epochs: expected");
    assertThatThrownBy(() -> trainer.train(data(4, i -> example(i < 2 ? "1" : "1.0", "x", i))))
        .hasMessageContaining("spell one class");
    assertThatThrownBy(() -> trainer.train(data(4, i -> example("c" + i, "x", 1.0 / (i - 2)))))
        .hasMessageContaining("example 2: value");
    assertThatThrownBy(() ->
            trainer.train(
                data(
                    4,
                    _ ->
                        new ArrayExample<>(
                            LabelFactory.UNKNOWN_LABEL, List.of(new Feature("x", 1))))))
        .hasMessageContaining("a label in every example");
    assertThatThrownBy(() -> model.predict(example("?", "unheard", 1)))
        .hasMessageContaining("none of the features");
    assertThatThrownBy(() -> model.predict(new ArrayExample<>(LabelFactory.UNKNOWN_LABEL)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void letterScoresWithinHalfAPointOfOurOwn() throws IOException {
    Path train = unpacked("train");
    Path test = unpacked("test");
    Problem letter = Problem.load(train, test);
    assertThat(letter.accuracy(new PolytronTrainer().train(letter.train())))
        .isCloseTo(TribuoComparison.directAccuracy(train, test), within(0.005));
  }

  @Test
  void exampleInTheDocsRuns() throws Exception {
    assertThat(DocExamples.run("docs/tribuo.md", folder)).containsPattern("accuracy (0\\.9|1\\.0)");
  }

  private Path unpacked(String part) throws IOException {
    Path packed = PublicData.file("letter/" + part + ".libsvm.xz");
    try (InputStream in = new XZInputStream(Files.newInputStream(packed))) {
      return Files.write(folder.resolve(part + ".libsvm"), in.readAllBytes());
    }
  }

  /** Each has the word of its class, and a rare word that says nothing. */
  private static Dataset<Label> documents() {
    return data(
        300,
        i ->
            new ArrayExample<>(
                new Label("c" + i % 3),
                new String[] {"topic" + i % 3, "word" + i / 3},
                new double[] {1, 1}));
  }

  private static Example<Label> example(String label, String feature, double value) {
    return new ArrayExample<>(new Label(label), new String[] {feature}, new double[] {value});
  }

  private static Dataset<Label> data(int size, IntFunction<Example<Label>> example) {
    LabelFactory labels = new LabelFactory();
    return new MutableDataset<>(
        IntStream.range(0, size).mapToObj(example).toList(),
        new SimpleDataSourceProvenance("generated", labels),
        labels);
  }
}
