package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.polytron.cli.Run.TEST;
import static org.polytron.cli.Run.TRAIN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.io.Datasets;
import org.polytron.io.ModelFiles;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.CceTrainer;
import tools.jackson.databind.JsonNode;

class TrainCommandTest {
  private static final String QUICK = "--recipe paper --epochs 2 --batch 8";

  @TempDir Path folder;

  @Test
  void givesTheLibrarysModelAndItsFigures() throws IOException {
    Path file = folder.resolve("m.model");
    JsonNode json = Run.of("train", TRAIN, "--test", TEST, QUICK, "--json -o", file).json();

    Classifier expected =
        CceTrainer.builder()
            .set(Map.of("recipe", "paper", "epochs", "2", "batch", "8"))
            .build()
            .fit(Datasets.read(TRAIN));
    assertThat(weights(file)).isEqualTo(Model.of(expected).lead().layers().get(0));
    assertThat(json.get("accuracy").doubleValue())
        .isEqualTo(expected.evaluate(Datasets.read(TEST)).accuracy())
        .isEqualTo(Run.of("evaluate", file, TEST, "--json").json().get("accuracy").doubleValue());
    assertThat(json.get("train_accuracy").doubleValue())
        .isEqualTo(expected.evaluate(Datasets.read(TRAIN)).accuracy());
    assertThat(List.of(json.get("rows"), json.get("features"), json.get("classes")))
        .map(JsonNode::intValue)
        .containsExactly(600, 4, 3);
    assertThat(json.get("epoch_ms")).hasSize(2).allMatch(millis -> millis.doubleValue() > 0);
    assertThat(json.get("kernels").textValue()).isEqualTo(Kernels.fastest().name());
    assertThat(folder.toFile().list()).containsExactly("m.model");
  }

  @Test
  void saysThatNothingIsSavedAndHasNoAccuracyWithoutTestData() throws IOException {
    Run run = Run.of("train", TRAIN, QUICK, "--json");
    assertThat(run.json().get("accuracy").isNull()).isTrue();
    assertThat(run.err()).contains("will not be saved").doesNotContain("\r");
  }

  @ParameterizedTest
  @EnumSource
  void printsFlagsThatRepeatTheRun(Method method) throws IOException {
    Path first = folder.resolve("first");
    Path second = folder.resolve("second");
    Run run = Run.of("train", TRAIN, "--epochs 3 --seed -5 --json --method", method, "-o", first);
    String planned = run.err().split("settings: ")[1].split("\n")[0];
    // Those at the end name only the candidates that were kept.
    for (String flags : List.of(planned, run.json().get("flags").textValue())) {
      Run.of("train", TRAIN, flags, "-o", second).succeeded();
      assertThat(ModelFiles.load(second).method()).isEqualTo(method);
      assertThat(Model.of(ModelFiles.load(second)).weightsHash())
          .isEqualTo(Model.of(ModelFiles.load(first)).weightsHash());
    }
  }

  @ParameterizedTest
  @EnumSource
  void hasAFlagForExactlyTheSettingsOfEachTrainer(Method method) throws IOException {
    Path file = folder.resolve("m.model");
    Run.of("train", TRAIN, "--recipe paper --epochs 1 --method", method, "-o", file).succeeded();
    List<String> flags = new ArrayList<>(List.of("rows", "data-hash", "version"));
    Setting.ALL.stream()
        .filter(flag -> flag.methods().contains(method))
        .forEach(flag -> flags.add(flag.name()));
    assertThat(ModelFiles.load(file).provenance().keySet())
        .containsExactlyInAnyOrderElementsOf(flags);
  }

  @Test
  void quotesSettingsForAShell() throws IOException {
    Path data = Files.writeString(folder.resolve("d.csv"), "x,label\n1,it's\n2,it's\n8,$b c\n");
    Run run = Run.of("train", data, QUICK, "--neurons", List.of("it's=2,$b c=1")).succeeded();
    assertThat(run.err()).contains("--neurons '$b c=1,it'\\''s=2'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --epochs 0                      | epochs: expected a whole number from 1
          --rate fast                     | rate: expected a number
          --scale tall                    | scale: expected one of
          --threads 0                     | threads: expected
          --method svm                    | --method
          --epoch 3                       | did you mean --epochs
          --method lvq --batch 4          | --batch does not apply to --method lvq
          --outputs logistic              | it is for aamse
          --method ce --neurons 3         | one neuron a class
          --method lvq --resume | checkpoints need a place
          --resume                        | add -o MODEL or --checkpoint FILE
          --patience 2 --folds 0          | needs validation data
          --neurons nothing=2             | no label 'nothing'
          --label colour                  | colour
          --test absent.csv               | absent.csv: no such file
          -o absent/m.model               | does not exist
          -o -                            | needs a file's name
          """)
  void refusesBadUsage(String flags, String cause) {
    Run.of("train", TRAIN, flags).refusedEarly(cause);
  }

  @Test
  void refusesAMalformedTestFileBeforeTraining() throws IOException {
    Path test = Files.writeString(folder.resolve("t.csv"), Files.readString(TEST) + "1,2\n");
    Run.of("train", TRAIN, "--test", test).refusedEarly("t.csv, line 302");
  }

  @Test
  void savesTheModelBeforeItScoresIt() throws IOException {
    Path test = Files.writeString(folder.resolve("t.csv"), "x,label\n1e38,a\n");
    Path data = Files.writeString(folder.resolve("d.csv"), "x,label\n1e-9,a\n2e-9,a\n8e-9,b\n");
    Path file = folder.resolve("m.model");
    Run.of("train", data, QUICK, "--test", test, "-o", file).refused("t.csv", "overflow");
    assertThat(ModelFiles.load(file).labels()).containsExactly("a", "b");
  }

  @Test
  void neverOverwritesAnInputOrOneOutputWithAnother() throws IOException {
    Path data = Files.copy(TRAIN, folder.resolve("d.csv"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), data);
    Path model = folder.resolve("m");
    Run.of("train", data, "-o", link).refusedEarly("it is the input");
    Run.of("train", TRAIN, "--test", data, "-o", data).refusedEarly("it is the input");
    Run.of("train", TRAIN, "--validation", data, "--checkpoint", data).refusedEarly("the input");
    Run.of("train", TRAIN, "-o", model, "--checkpoint", folder.resolve("./m"))
        .refusedEarly("twice");
    assertThat(data).hasSameBinaryContentAs(TRAIN);

    byte[] labelBytes = {0, 0, 8, 1, 0, 0, 0, 2, 0, 1};
    Path labels = Files.write(folder.resolve("a-labels-idx1-ubyte"), labelBytes);
    byte[] imageBytes = {0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1, 5, 9};
    Path images = Files.write(folder.resolve("a-images-idx3-ubyte"), imageBytes);
    Run.of("train", images, "-o", labels).refusedEarly("it is the input");
    assertThat(labels).hasBinaryContent(labelBytes);
  }

  @Test
  void divergenceGivesTheCureAndLeavesTheOldModel() throws IOException {
    Path file = Files.writeString(folder.resolve("m.model"), "old");
    Run run = Run.of("train", TRAIN, "--recipe paper --scale none --rate 3e38 -o", file);
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("diverged in epoch 1", "lower the rate").doesNotContain("\tat ");
    assertThat(file).hasContent("old");
  }

  @Test
  void aFullDiskDoesNotCostTheModel() throws IOException {
    assumeTrue(Files.exists(Path.of("/dev/full")), "this system has no /dev/full");
    Run run = Run.of("train", TRAIN, QUICK, "-o /dev/full");
    assertThat(run.exit()).isEqualTo(1);
    Path spare = Path.of(run.err().replaceAll("(?s).*the model is in (.*) instead.*", "$1"));
    assertThat(ModelFiles.load(spare).labels()).hasSize(3);
    Files.delete(spare);
  }

  @Test
  void takesColumnsAsTold() throws IOException {
    Path data =
        Files.writeString(
            folder.resolve("d.csv"),
            "id,kind,x,zip,w\n1,a,1,7,1\n2,b,1,7,50\n3,a,1,7,1\n4,b,2,9,1\n");
    Path test = Files.writeString(folder.resolve("t.csv"), "zip,x,kind\n7,1,b\n");
    Path file = folder.resolve("m.model");
    String flags = "--label kind --ignore id --categorical zip --recipe paper --epochs 30 --json";
    JsonNode weighted = Run.of("train", data, flags, "--weight w --test", test, "-o", file).json();
    assertThat(ModelFiles.load(file).schema().featureNames())
        .containsExactly("x", "zip=7", "zip=9");
    assertThat(weighted.get("accuracy").doubleValue()).isEqualTo(1);
    JsonNode plain = Run.of("train", data, flags, "--ignore w --test", test).json();
    assertThat(plain.get("accuracy").doubleValue()).isZero();
  }

  @Test
  void scoresValidationDataEachEpoch() throws IOException {
    JsonNode json =
        Run.of("train", TRAIN, QUICK, "--json --validation", TEST, "--test", TEST).json();
    assertThat(json.get("epoch_validation_accuracy"))
        .hasSize(2)
        .last()
        .isEqualTo(json.get("accuracy"));
  }

  @Test
  void drawsTheLearningCurve() throws IOException {
    Run.of("train", TRAIN, "--curve", folder.resolve("c.png")).refusedEarly("this output is HTML");

    Path curve = folder.resolve("c.html");
    Run.of("train", TRAIN, "--recipe paper --epochs 8 --validation-share 0.2 --curve", curve)
        .succeeded();
    // Both losses and the accuracy, each with a point for every epoch.
    assertThat(
            Pattern.compile("class=line\\d points='(\\S+ ){7}\\S+'")
                .matcher(Files.readString(curve))
                .results())
        .hasSize(3);
  }

  @Test
  void goesOnFromAModel() throws IOException {
    Path first = folder.resolve("first");
    Path second = folder.resolve("second");
    Path third = folder.resolve("third");
    JsonNode before = Run.of("train", TRAIN, QUICK, "--json -o", first).json();
    JsonNode after = Run.of("train", TRAIN, "--json --from", first, "-o", second).json();
    assertThat(after.at("/epoch_loss/0").doubleValue())
        .isLessThan(before.at("/epoch_loss/1").doubleValue());
    Run.of("train", TRAIN, after.get("flags").textValue(), "-o", third).succeeded();
    assertThat(weights(third)).isEqualTo(weights(second));

    Run.of("train", TRAIN, "--from", first, "--neurons 9")
        .refusedEarly("neurons cannot be changed");
    Run.of("train", TRAIN, "--from", first, "--method ce").refusedEarly("whose method is cce");
    Run.of("train", TRAIN, "--from", first, "-o", first).refusedEarly("it is the input");
  }

  private static Matrix weights(Path model) throws IOException {
    return Model.of(ModelFiles.load(model)).lead().layers().get(0);
  }
}
