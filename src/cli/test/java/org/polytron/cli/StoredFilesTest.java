package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.io.Checkpoint;
import org.polytron.io.ModelFiles;
import org.polytron.model.Method;

/** Files of every format version always open, and mean what they meant. */
class StoredFilesTest {
  private static final Path FILES = Run.ROOT.resolve("testdata/format-1");
  private static final Path SECOND = Run.ROOT.resolve("testdata/format-2");
  private static final Path THIRD = Run.ROOT.resolve("testdata/format-3");

  /** A later kernel may add the few terms of these scores in another order. */
  private static final double ROUNDING = 1e-4;

  @ParameterizedTest
  @CsvSource({"CCE,table.csv", "CE,counts.libsvm", "AAMSE,images-idx3-ubyte", "LVQ,table.csv"})
  void aModelPredictsAsItDid(Method method, String data) throws IOException {
    Path model = FILES.resolve(Setting.spell(method) + ".model");
    assertThat(ModelFiles.load(model).method()).isEqualTo(method);
    assertPredicts(model, data, FILES.resolve(Setting.spell(method)));
  }

  @Test
  void aCheckpointHoldsWhatItDid(@TempDir Path folder) throws IOException {
    Checkpoint checkpoint = Checkpoint.load(FILES.resolve("cce.checkpoint"));
    RunState state = RunState.of(checkpoint.state());
    MemberState member = state.members().get(0);
    assertThat(checkpoint.request()).isEqualTo(Map.of("--epochs", "6"));
    assertThat(member.step()).isEqualTo(15);
    assertThat(member.steps()).isEqualTo(30);
    assertThat(member.arrays().matrices()).containsKeys("first-moment", "second-moment", "best.0");
    assertThat(state.history()).hasSize(3).allMatch(epoch -> epoch.validationLoss().isPresent());
    try (var run = new org.polytron.internal.fit.Run(state.outline(), member, Job::learner, 1)) {
      ModelFiles.save(state.model(List.of(run.member(1))).classifier(), folder.resolve("m"));
    }
    assertPredicts(folder.resolve("m"), "table.csv", FILES.resolve("checkpoint"));
  }

  @ParameterizedTest
  @CsvSource({
    "cce,--epochs 6 --validation testdata/format-1/table.csv",
    "metric,--recipe paper --epochs 6 --batch 8 --scale standard --optimizer adam --weight-decay 0.1 --noise 0.2 --temperature 2"
  })
  void aCheckpointResumesToTheModelThatItWouldHaveReached(
      String name, String flags, @TempDir Path folder) throws IOException {
    Files.copy(FILES.resolve(name + ".checkpoint"), folder.resolve("m.checkpoint"));
    Run run =
        Run.of("train", FILES.resolve("table.csv"), flags, "--resume -o", folder.resolve("m"));
    assertThat(run.succeeded().err()).contains("resuming from");
    assertPredicts(folder.resolve("m"), "table.csv", FILES.resolve(name + "-resumed"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"members", "diva"})
  void aModelOfVersionTwoPredictsAsItDid(String name) throws IOException {
    assertPredicts(SECOND.resolve(name + ".model"), "table.csv", SECOND.resolve(name));
  }

  @Test
  void aModelOfTextDatesAndListsPredictsAsItDid() throws IOException {
    assertPredicts(
        SECOND.resolve("contents.model"), "../formats/table.csv", SECOND.resolve("contents"));
  }

  @Test
  void aGatedModelOfVersionThreePredictsAsItDid() throws IOException {
    assertPredicts(THIRD.resolve("gated.model"), "table.csv", THIRD.resolve("gated"));
  }

  @ParameterizedTest
  @CsvSource({
    "format-2/members,--candidates hidden --hidden 4 --members 2",
    "format-3/gated,--candidates gated --hidden 4 --members 2"
  })
  void aLaterCheckpointResumes(String name, String flags, @TempDir Path folder) throws IOException {
    Files.copy(FILES.resolveSibling(name + ".checkpoint"), folder.resolve("m.checkpoint"));
    Run run =
        Run.of(
            "train",
            FILES.resolve("table.csv"),
            flags,
            "--epochs 6 --batch 8 --resume -o",
            folder.resolve("m"));
    assertThat(run.succeeded().err()).contains("resuming from");
    assertPredicts(folder.resolve("m"), "table.csv", FILES.resolveSibling(name));
  }

  private static void assertPredicts(Path model, String data, Path name) throws IOException {
    List<String> expected = Files.readAllLines(Path.of(name + "-predictions.csv"));
    List<String> actual = Run.of("predict", model, FILES.resolve(data), "--class-scores").lines();
    assertThat(actual)
        .hasSize(data.startsWith("../formats") ? 41 : 37)
        .hasSameSizeAs(expected)
        .startsWith(expected.get(0));
    for (int row = 1; row < expected.size(); row++) {
      String[] wanted = expected.get(row).split(",");
      String[] found = actual.get(row).split(",");
      assertThat(found).hasSameSizeAs(wanted).startsWith(wanted[0]);
      for (int k = 1; k < wanted.length; k++) {
        assertThat(Double.parseDouble(found[k]))
            .as("row %d", row)
            .isCloseTo(Double.parseDouble(wanted[k]), within(ROUNDING));
      }
    }
  }
}
