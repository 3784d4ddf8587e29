package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.polytron.cli.Run.TEST;
import static org.polytron.cli.Run.TRAIN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.internal.fit.RunState;
import org.polytron.io.Checkpoint;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ModelFiles;

class LongRunsTest {
  @TempDir Path folder;
  private Path model;
  private Path checkpoint;
  private Path partial;

  @BeforeEach
  void nameFiles() {
    model = folder.resolve("m");
    checkpoint = folder.resolve("m.checkpoint");
    partial = folder.resolve("m.partial");
  }

  /** An interrupted run stops after one step, so each of these ends at the next. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--epochs 3 --batch 128 --candidates gated",
        "--recipe paper --epochs 3 --batch 100 --weight-decay 0.1 --dropout 0.2",
        "--epochs 3 --batch 128",
        "--method diva --epochs 3",
        "--method lvq --epochs 9",
        "--method aamse --epochs 9",
        "--method ce --epochs 9 --batch 128 --rate 3 --validation-share 0.2 --patience 1"
      })
  void stoppingAfterEveryStepChangesNoByte(String flags) throws IOException {
    Path unbroken = folder.resolve("unbroken");
    int epochs =
        Run.of("train", TRAIN, flags, "--json -o", unbroken).json().get("epochs").intValue();
    for (int step = 1; step < 8; step++) {
      Run run = Run.interrupted("train", TRAIN, flags, "--resume -o", model);
      assertThat(run.err()).contains("interrupted", "--resume");
      assertThat(RunState.of(Checkpoint.load(checkpoint).state()).members().get(0).step())
          .isEqualTo(step);
    }
    Run last = Run.of("train", TRAIN, flags, "--threads 1 --json --resume -o", model);
    assertThat(last.json().get("epoch_ms")).hasSize(epochs);
    assertThat(model).hasSameBinaryContentAs(unbroken);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("m", "unbroken");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cce", "aamse", "lvq"})
  void anInterruptionKeepsAUsableModelAndSparesTheOldOne(String method) throws IOException {
    Files.writeString(model, "old");
    Run run = Run.interrupted("train", TRAIN, "--recipe paper --method", method, "-o", model);
    assertThat(run.exit()).isNotZero();
    assertThat(run.err()).contains("the model so far is in " + partial);
    assertThat(model).hasContent("old");
    assertThat(Run.of("predict", partial, TEST).lines()).hasSize(300);
    byte[] unfinished = Files.readAllBytes(checkpoint);
    assertThat(Run.interrupted("train", TRAIN, "--recipe paper --seed 1 -o", model).err())
        .contains("--resume --checkpoint " + checkpoint + "-2");
    Run.of("train", TRAIN, "--recipe paper --epochs 2 --checkpoint-every 0 -o", model).succeeded();
    assertThat(checkpoint).hasBinaryContent(unfinished);
  }

  @Test
  void goesOnFromAnUnfinishedModelWithoutOverwritingIt() throws IOException {
    Run.interrupted("train", TRAIN, "--recipe paper -o", model);
    byte[] before = Files.readAllBytes(partial);
    Run.interrupted("train", TRAIN, "--from", partial, "-o", model);
    assertThat(partial).hasBinaryContent(before);
    assertThat(ModelFiles.load(folder.resolve("m.partial.partial")).labels()).hasSize(3);
  }

  @Test
  void refusesToResumeAnotherRun() throws IOException {
    String flags = "--recipe paper --resume --epochs 5";
    Run.interrupted("train", TRAIN, flags, "--validation", TEST, "-o", model);
    byte[] before = Files.readAllBytes(checkpoint);

    Run.of("train", TRAIN, flags, "--epochs 6 --validation", TEST, "-o", model)
        .refusedEarly("--epochs was 5 and is now 6");
    Run.of("train", TRAIN, flags, "--seed 1 --validation", TEST, "-o", model)
        .refusedEarly("--seed was not given and is now 1");
    Run.of("train", TRAIN, flags, "-o", model).refusedEarly("the validation data has changed");
    Run.of("train", TRAIN, flags, "--ignore x --validation", TEST, "-o", model)
        .refusedEarly("the training data has changed");
    Run.of("train", withTwoRowsOfOneClassSwapped(), flags, "--validation", TEST, "-o", model)
        .refusedEarly("the training data has changed");
    assertThat(checkpoint).hasBinaryContent(before);
  }

  /** No column's statistics and no row's label show this change. */
  private Path withTwoRowsOfOneClassSwapped() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(TRAIN));
    int row = 1;
    while (!lines.get(row).endsWith("core") || !lines.get(row + 1).endsWith("core")) {
      row++;
    }
    lines.add(row, lines.remove(row + 1));
    return Files.write(folder.resolve("swapped.csv"), lines);
  }

  @Test
  void aNamedCheckpointIsNotOverwrittenByMistake() throws IOException {
    Run.interrupted("train", TRAIN, "--recipe paper --checkpoint", checkpoint);
    Run.of("train", TRAIN, "--recipe paper --checkpoint", checkpoint).refusedEarly("add --resume");
    Files.writeString(checkpoint, "a thesis");
    Run.of("train", TRAIN, "--resume --checkpoint", checkpoint)
        .refusedEarly("not a Polytron checkpoint");
    assertThat(checkpoint).hasContent("a thesis");
  }

  @Test
  void refusesACheckpointThatIsCutOrChangedAtAnyByte() throws IOException {
    Run.interrupted("train", TRAIN, "--epochs 1 --batch 64 --method ce -o", model);
    byte[] whole = Files.readAllBytes(checkpoint);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 0x10;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        Path file = Files.write(folder.resolve(at + "-" + damaged.length), damaged);
        assertThatThrownBy(() -> Checkpoint.load(file)).isInstanceOf(MalformedFileException.class);
      }
    }
  }
}
