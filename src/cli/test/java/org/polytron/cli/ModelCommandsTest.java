package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.polytron.cli.Run.TEST;
import static org.polytron.cli.Run.TRAIN;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.cli.console.Csv;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.io.Datasets;
import org.polytron.io.ModelFiles;
import org.polytron.io.export.NumpyExport;
import org.polytron.io.export.OnnxExport;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import tools.jackson.databind.JsonNode;

/** predict, evaluate, info and export, on a model whose answers can be worked out by hand. */
class ModelCommandsTest {
  @TempDir static Path folder;

  /** Its neurons score x and 0 for the label -1, and -x for the label =a,"é". */
  private static Path model;

  private static Path data;

  @BeforeAll
  static void writeFiles() throws IOException {
    model = folder.resolve("hand.model");
    ModelFiles.save(
        Model.ofLayer(
                new Rule(Method.CCE),
                List.of("-1", "=a,\"é\""),
                new Encoder(new Schema.Indexed(1, 1), Scaling.identity(1, false)),
                NeuronLayout.of(2, 1),
                Matrix.of(new float[] {1, 0, -1}, new float[3]))
            .recording(Map.of("rows", "7"))
            .classifier(),
        model);
    data = Files.writeString(folder.resolve("hand.libsvm"), "-1 1:0\n-1 1:-2\n5 1:1\n");
  }

  /** The probability of the label -1. */
  private static double first(double x) {
    return (Math.exp(x) + 1) / (Math.exp(x) + 1 + Math.exp(-x));
  }

  @Test
  void printsBareLabelsAsTheyAre() {
    assertThat(Run.of("predict", model, data).lines()).containsExactly("-1", "=a,\"é\"", "-1");
  }

  @Test
  void writesCsvInWhichLabelsStayText() throws IOException {
    String cell = "\"'=a,\"\"é\"\"\"";
    List<String> lines = Run.of("predict", model, data, "--probabilities").lines();
    assertThat(lines).hasSize(4).first().isEqualTo("label,-1," + cell);
    assertThat(lines.get(2)).startsWith(cell + ",");
    String[] numbers = lines.get(2).substring(cell.length() + 1).split(",");
    assertThat(Double.parseDouble(numbers[0])).isCloseTo(first(-2), within(1e-6));
    assertThat(Double.parseDouble(numbers[1])).isCloseTo(1 - first(-2), within(1e-6));

    assertThat(Run.of("predict", model, data, "--top 5").lines())
        .startsWith("label1,probability1,label2,probability2")
        .contains(cell + "," + numbers[1] + ",-1," + numbers[0]);
    assertThat(Run.of("predict", model, data, "--scores").lines())
        .startsWith("label,'-1#1,'-1#2,\"'=a,\"\"é\"\"#1\"")
        .endsWith("-1,1.0,0.0,-1.0");

    Path file = folder.resolve("out.csv");
    assertThat(Run.of("predict", model, data, "-o", file).lines()).isEmpty();
    assertThat(Files.readAllLines(file)).containsExactly("-1", cell, "-1");
  }

  @ParameterizedTest
  @CsvSource({
    "-1,-1",
    "+1,+1",
    "-1.5e-3,-1.5e-3",
    "a-b,a-b",
    "-1+1,'''-1+1'",
    "@x,'''@x'",
    "+,'''+'",
    "a;b,\"a;b\""
  })
  void escapesFormulasAndNeverNumbers(String text, String cell) {
    assertThat(Csv.cell(text)).isEqualTo(cell);
  }

  @Test
  void evaluatesAndNamesUnknownLabels() throws IOException {
    Run run = Run.of("evaluate", model, data, "--json");
    JsonNode json = run.json();
    assertThat(run.err()).contains("never saw the label '5'");
    assertThat(json.get("rows").intValue()).isEqualTo(3);
    assertThat(json.get("accuracy").doubleValue()).isEqualTo(1 / 3.0);
    assertThat(json.get("log_loss").doubleValue())
        .isCloseTo(-Math.log(first(0) * first(-2)) / 2, within(1e-6));
    assertThat(json.get("calibration_error").doubleValue())
        .isCloseTo((1 - first(0) + 1 - first(-2) + first(1)) / 3, within(1e-6));
    assertThat(json.get("unknown_labels")).hasToString("[\"5\"]");
    assertThat(json.get("confusion_matrix")).hasToString("[[1,1,0],[0,0,0],[1,0,0]]");
    assertThat(json.at("/per_class/0"))
        .hasToString("{\"label\":\"-1\",\"rows\":2,\"precision\":0.5,\"recall\":0.5,\"f1\":0.5}");
    assertThat(Run.of("evaluate", model, data).succeeded().out())
        .containsIgnoringWhitespaces(
            "accuracy 33.33% (1 of 3)", "-1 2 50.00% 50.00%", "5 (unknown) 1");
  }

  @Test
  void describesAModel() throws IOException {
    JsonNode json = Run.of("info", model, "--json").json();
    assertThat(json.at("/labels/1").textValue()).isEqualTo("=a,\"é\"");
    assertThat(json.get("neurons_per_class")).hasToString("[2,1]");
    assertThat(json.get("rows").intValue()).isEqualTo(7);
    assertThat(Run.of("info", model).succeeded().out())
        .contains("cce, 1 features, 2 classes, 3 neurons", "count from 1");
  }

  @Test
  void exportsInTheFormatThatTheNameSays() throws IOException {
    Path expected = folder.resolve("expected");
    OnnxExport.write(ModelFiles.load(model), expected);
    Run.of("export", model, "-o", folder.resolve("m.ONNX")).succeeded();
    assertThat(folder.resolve("m.ONNX")).hasSameBinaryContentAs(expected);
    NumpyExport.write(ModelFiles.load(model), expected);
    Run.of("export", model, "-o", folder.resolve("m.npz")).succeeded();
    assertThat(folder.resolve("m.npz")).hasSameBinaryContentAs(expected);
    Run.of("export", model, "-o", folder.resolve("m.txt")).refused(".onnx or .npz");
    Run.of("export", model).refused("--output");
  }

  @Test
  void keepsTheOrderOfRowsAcrossThreadsAndWindows() throws IOException {
    int rows = 4000;
    float[] weights = new float[800];
    weights[0] = 1;
    Path wide = folder.resolve("wide.model");
    ModelFiles.save(
        Model.ofLayer(
                new Rule(Method.CCE),
                List.of("a", "b"),
                new Encoder(new Schema.Indexed(99, 1), Scaling.identity(99, true)),
                NeuronLayout.of(400, 400),
                firstRowOnly(weights, 100))
            .classifier(),
        wide);
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      lines.add("a 1:" + row);
    }
    Path file = Files.write(folder.resolve("many.libsvm"), lines);
    List<String> printed = Run.of("predict", wide, file, "--scores --threads 3").lines();
    assertThat(printed).hasSize(rows + 1);
    for (int row = 0; row < rows; row++) {
      assertThat(printed.get(row + 1)).startsWith("a," + row + ".0,0.0");
    }
  }

  private static Matrix firstRowOnly(float[] values, int rows) {
    Matrix matrix = Matrix.zeros(rows, values.length);
    matrix.setRow(0, values);
    return matrix;
  }

  @ParameterizedTest
  @ValueSource(strings = {"aamse", "lvq"})
  void offersScoresWhereThereAreNoProbabilities(String method) throws IOException {
    Path file = folder.resolve(method);
    Run.of("train", TRAIN, "--epochs 2 --method", method, "-o", file).succeeded();
    Run.of("predict", file, TEST, "--probabilities").refused("no probabilities", "--class-scores");
    String[] expected = ModelFiles.load(file).predict(Datasets.read(TEST));
    for (String columns : List.of("--class-scores", "--top 1")) {
      assertThat(Run.of("predict", file, TEST, columns).lines().subList(1, 301))
          .map(line -> line.split(",")[0])
          .containsExactly(expected);
    }
    assertThat(Run.of("evaluate", file, TEST, "--json").json().get("log_loss").isNull()).isTrue();
  }

  @Test
  void refusesBadInputAndLeavesFilesWhole() throws IOException {
    Path bad = Files.writeString(folder.resolve("bad.libsvm"), "1 1:1\n1 1:x\n");
    Path kept = Files.writeString(folder.resolve("kept"), "old");
    Run.of("predict", model, bad, "-o", kept).refused("bad.libsvm, line 2");
    assertThat(kept).hasContent("old");
    Run.of("predict", model, data, "-o", model).refused("it is the input");
    Run.of("predict", data, model).refused("not a Polytron model");
    Run.of("predict", model).refused("DATA");
    Run.of("predict", model, data, "--top 0").refused("top: expected 1 or more");
    Run.of("predict", model, data, "--scores --probabilities").refused("choose one");
    Run.of("evaluate", model, folder).refused("is a folder");
    Run.of("info", folder.resolve("absent")).refused("absent: no such file");
  }

  @Test
  void readsStandardInput() throws IOException {
    InputStream before = System.in;
    try {
      System.setIn(new ByteArrayInputStream("1 1:-3\n".getBytes(UTF_8)));
      assertThat(Run.of("predict", model, "-").lines()).containsExactly("=a,\"é\"");
      System.setIn(new ByteArrayInputStream(Files.readAllBytes(TRAIN)));
      assertThat(Run.of("train - --recipe paper --epochs 1 --json").json().get("rows").intValue())
          .isEqualTo(600);
      Run.of("train - --test -").refused("only once");
    } finally {
      System.setIn(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "tr-TR", "ar-EG"})
  void printsTheSameInEveryLocale(String tag) throws IOException {
    Locale before = Locale.getDefault();
    try {
      Locale.setDefault(Locale.ENGLISH);
      String expected = session();
      Locale.setDefault(Locale.forLanguageTag(tag));
      assertThat(session()).isEqualTo(expected);
    } finally {
      Locale.setDefault(before);
    }
  }

  private static String session() throws IOException {
    Path file = folder.resolve("locale.model");
    StringBuilder all = new StringBuilder();
    for (Run run :
        List.of(
            Run.of(
                "train",
                TRAIN,
                "--recipe paper --epochs 2 --rate 0.5 --scale MINMAX --init uniform --optimizer ADAM --test",
                TEST,
                "-o",
                file),
            Run.of("evaluate", file, TEST),
            Run.of("evaluate", file, TEST, "--json"),
            Run.of("predict", file, TEST, "--top 2"),
            Run.of("info", file))) {
      all.append(run.succeeded().out().replaceAll("in \\d+\\.\\d\\d s", "")).append(run.err());
    }
    return all.toString();
  }
}
