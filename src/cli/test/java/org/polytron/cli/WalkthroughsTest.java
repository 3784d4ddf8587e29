package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;

/** Runs the commands of docs/walkthroughs.md, and checks what they make. */
class WalkthroughsTest {
  @TempDir static Path folder;
  private static String page;

  @BeforeAll
  static void runEveryCommand() throws IOException {
    page = Files.readString(Run.ROOT.resolve("docs/walkthroughs.md"));
    for (String line : page.lines().filter(text -> text.startsWith("./polytron ")).toList()) {
      Run.of(
              Stream.of(line.split(" "))
                  .skip(1)
                  .map(
                      word -> word.matches("\\w+\\.(model|html|csv)") ? folder.resolve(word) : word)
                  .toList())
          .succeeded();
    }
  }

  private static List<String[]> table(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name)).stream()
        .map(line -> line.split(",", -1))
        .toList();
  }

  @Test
  void churnIsFlaggedFromTheThresholdAndExplained() throws IOException {
    List<String[]> flagged = table("flagged.csv");
    assertThat(flagged.get(0)).containsExactly("customer_id", "label", "no", "yes");
    assertThat(flagged.subList(1, flagged.size()))
        .hasSize(600)
        .allMatch(row -> row[1].equals("yes") == Float.parseFloat(row[3]) >= 0.2f)
        .anyMatch(row -> row[1].equals("yes") && Float.parseFloat(row[3]) < 0.5);
    assertThat(flagged.get(600)[0]).isEqualTo("C5599");
    List<String[]> reasons = table("reasons.csv");
    assertThat(reasons.get(0))
        .startsWith("customer_id", "label", "probability", "column_1", "effect_1", "column_2");
    assertThat(reasons)
        .filteredOn(row -> row[1].equals("yes"))
        .isNotEmpty()
        .allMatch(row -> List.of("months", "calls").contains(row[3]));
    assertThat(Files.readString(folder.resolve("churn.html")))
        .contains("ROC: area 0.", "Calibration", "Thresholds", "<polyline class=line0");
    assertThat(Files.readString(folder.resolve("columns.html")))
        .containsSubsequence("Importance", "calls", "bill", "<svg");
  }

  @Test
  void ticketsAreRoutedOrLeftToAPerson() throws IOException {
    assertThat(Files.readAllLines(folder.resolve("routed.csv")))
        .hasSize(301)
        .startsWith("text,label")
        .filteredOn(line -> line.contains("refund"))
        .isNotEmpty()
        .allMatch(line -> line.endsWith(",billing"));
    assertThat(Files.readString(folder.resolve("words.csv"))).contains("word_2", ",invoice");
    Path vague =
        Files.writeString(folder.resolve("vague.txt"), "Good morning\nmy password does not work\n");
    assertThat(
            Run.of("predict", folder.resolve("tickets.model"), vague, "--min-probability 0.8")
                .succeeded()
                .out())
        .isEqualTo("\naccount\n");
  }

  @Test
  void keptCellsStayBesideTheirRowsAndStayText() throws IOException {
    Path data =
        Files.writeString(
            folder.resolve("bad.csv"),
            "id,plan,months,calls,bill,paperless\n=1+1,yearly,50,0,30,no\n\"b, c\",yearly,x,0,30,no\nd,yearly,50,0,30,no\n");
    Path model = folder.resolve("churn.model");
    assertThat(Run.of("predict", model, data, "--keep id --on-error skip").lines())
        .containsExactly("id,label", "'=1+1,no", "\"b, c\",\"\"", "d,no");
    Run.of("predict", model, data, "--keep name").refused("no column 'name' to keep");
    Run.of("predict", model, data, "--threshold 2").refused("from 0 to 1");
    Run.of("predict", model, data, "--threshold 0.1 --positive maybe").refused("'no', 'yes'");
    Run.of("predict", folder.resolve("tickets.model"), data, "--threshold 0.1")
        .refused("two classes");
  }

  @Test
  void tuneRanksByAFigureOfTwoClasses() {
    assertThat(
            Run.of(
                    "tune testdata/churn-train.csv --time 0.1 --objective average-precision --candidates linear")
                .succeeded()
                .out())
        .contains("average_precision");
    Run.of("tune", Run.TRAIN, "--objective auc").refused("two classes");
  }

  @Test
  void theServiceNeedsNoFlagAndNoOtherJar() throws Exception {
    String source =
        Pattern.compile("(?s)```java\\R(.*?)```")
            .matcher(page)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    List<String> path = new ArrayList<>(List.of(folder.toString()));
    for (Class<?> own : List.of(Classifier.class, ModelFiles.class)) {
      path.add(Path.of(own.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process service =
        new ProcessBuilder(
                Run.words(
                    java,
                    "-cp",
                    List.of(String.join(File.pathSeparator, path)),
                    Files.writeString(folder.resolve("Example.java"), source)))
            .start();
    assertThat(Run.of(service).succeeded().out()).startsWith("yes 0.").contains("without [bill]");
  }
}
