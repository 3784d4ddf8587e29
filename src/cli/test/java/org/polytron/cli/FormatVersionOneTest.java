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
import org.polytron.cli.console.Text;
import org.polytron.io.Checkpoint;
import org.polytron.io.ModelFiles;
import org.polytron.model.Method;
import org.polytron.train.TrainingRun;
import org.polytron.train.TrainingState;

/** Files of format version 1 always open, and mean what they meant. */
class FormatVersionOneTest {
  private static final Path FILES = Run.ROOT.resolve("testdata/format-1");

  /** A later kernel may add the few terms of these scores in another order. */
  private static final double ROUNDING = 1e-4;

  @ParameterizedTest
  @CsvSource({"CCE,table.csv", "CE,counts.libsvm", "AAMSE,images-idx3-ubyte", "LVQ,table.csv"})
  void aModelPredictsAsItDid(Method method, String data) throws IOException {
    Path model = FILES.resolve(Text.spell(method) + ".model");
    assertThat(ModelFiles.load(model).method()).isEqualTo(method);
    assertPredicts(model, data, Text.spell(method));
  }

  @Test
  void aCheckpointHoldsWhatItDid(@TempDir Path folder) throws IOException {
    Checkpoint checkpoint = Checkpoint.load(FILES.resolve("cce.checkpoint"));
    TrainingState state = checkpoint.state();
    assertThat(checkpoint.request()).isEqualTo(Map.of("--epochs", "6"));
    assertThat(state.step()).isEqualTo(15);
    assertThat(state.plan().steps()).isEqualTo(30);
    assertThat(state.moments()).hasSize(2);
    assertThat(state.best()).isNotNull();
    assertThat(state.history()).hasSize(3).allMatch(epoch -> epoch.validationLoss().isPresent());
    try (TrainingRun run = new TrainingRun(state, 1)) {
      ModelFiles.save(run.model(), folder.resolve("m"));
    }
    assertPredicts(folder.resolve("m"), "table.csv", "checkpoint");
  }

  private static void assertPredicts(Path model, String data, String name) throws IOException {
    List<String> expected = Files.readAllLines(FILES.resolve(name + "-predictions.csv"));
    List<String> actual = Run.of("predict", model, FILES.resolve(data), "--class-scores").lines();
    assertThat(actual).hasSize(37).hasSameSizeAs(expected).startsWith(expected.get(0));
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
