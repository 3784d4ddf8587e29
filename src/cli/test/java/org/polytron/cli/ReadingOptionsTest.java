package org.polytron.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.data.Schema;
import org.polytron.io.ModelFiles;
import tools.jackson.databind.JsonNode;

/** The flags that overrule the readers' guesses, and the one that goes on past bad rows. */
class ReadingOptionsTest {
  private static final String QUICK = "--recipe paper --epochs 20";

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, ISO_8859_1);
  }

  @Test
  void theModelKeepsEachFlagButTheEncoding() throws IOException {
    Path data = file("a.txt", "1!2\n" + "1.000!\"été\n7!CO\n-9!Co\n".repeat(20));
    Path model = folder.resolve("m");
    String flags =
        "--delimiter ! --header --no-quotes --decimal comma --missing -9,x --label 2 --encoding latin1";
    Run.of("train", data, flags).refusedEarly("'CO' and 'Co'", "--letter-case");
    JsonNode report =
        Run.of("train", data, flags, QUICK, "--letter-case merge --json --test", data, "-o", model)
            .json();
    assertThat(List.of(report.get("test_rows").asInt(), report.get("classes").asInt()))
        .containsExactly(60, 2);
    Schema.Table table = (Schema.Table) ModelFiles.load(model).schema();
    assertThat(table.layout())
        .isEqualTo(new Schema.Layout('!', true, false, ',', List.of("-9", "x"), List.of()));
    Run.of("evaluate", model, data).refused("line 2", "--encoding");
    assertThat(Run.of("predict", model, data, "--encoding latin1").lines())
        .hasSize(60)
        .startsWith("\"été", "Co");
  }

  @ParameterizedTest
  @CsvSource({"--delimiter,ab", "--delimiter,7", "--decimal,x", "--encoding,a?", "--index-base,2"})
  void aBadValueNamesItsFlag(String flag, String value) {
    Run.of("train", Run.TRAIN, flag, value).refusedEarly(flag.substring(2) + ": expected");
  }

  @Test
  void aSkippedRowLeavesALineInItsPlaceAndIsCounted() throws IOException {
    Path model = folder.resolve("m");
    Run.of(
            "train",
            file("a.csv", "x,label\n" + "-0.001,a\n0.001,b\n".repeat(20)),
            QUICK,
            "-o",
            model)
        .succeeded();
    // 1e38 is read, and then overflows the scores.
    Path data = file("p.csv", "x,label\noops,a\n-1,a\n1,b,c\n1e38,b\n1e38,b\n1,b\n\"1,b\n");
    Run.of("predict", model, data).refused("line 2", "'oops'");
    Run run = Run.of("predict", model, data, "--on-error skip");
    assertThat(run.lines()).containsExactly("", "a", "", "", "", "b", "");
    assertThat(run.err())
        .contains("line 2: column 'x'", "line 4: expected 2 cells", "skipped 5 bad rows of 7");
    assertThat(Run.of("predict", model, data, "--on-error skip --probabilities").lines())
        .hasSize(8)
        .startsWith("label,a,b", ",,");
    assertThat(
            Run.of("predict", model, file("q.csv", "x\nbad\n"), "--on-error skip --top 1").lines())
        .containsExactly("label1,probability1", ",");
    JsonNode report = Run.of("evaluate", model, data, "--on-error skip --json").json();
    assertThat(List.of(report.get("rows").asInt(), report.get("skipped_rows").asInt()))
        .containsExactly(2, 5);
  }
}
