package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code compare}, {@code reproduce}, {@code inspect} and {@code tune}. */
class StudyCommandsTest {
  @TempDir Path folder;

  /** XOR's four corners, blurred. */
  private Path xor(String name, long seed) throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 40; i++) {
      text.append((i ^ i / 2) % 2)
          .append(" 1:")
          .append(i % 2 * 2 - 1 + 0.1 * random.nextGaussian());
      text.append(" 2:").append(i / 2 % 2 * 2 - 1 + 0.1 * random.nextGaussian()).append('\n');
    }
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  @Test
  void compareTellsLinearMethodsFromTheOthers() throws IOException {
    JsonNode methods =
        Run.of("compare", xor("a.libsvm", 1), "--test", xor("b.libsvm", 2), "--json")
            .json()
            .get("methods");
    for (String method : new String[] {"lvq", "aamse", "cce"}) {
      assertThat(methods.get(method).get("accuracy").asDouble()).as(method).isEqualTo(1);
    }
    assertThat(methods.at("/svm/accuracy").asDouble()).isBetween(0.2, 0.8);
    assertThat(methods.at("/ce/accuracy").asDouble()).isBetween(0.2, 0.8);
    assertThat(methods.at("/svm/setting").asString()).startsWith("C 2^");
  }

  @Test
  void compareGoesOnPastAMethodThatCannotRun() throws IOException {
    Path wide =
        Files.writeString(
            folder.resolve("wide.libsvm"),
            "a 1:1\na 1:2\na 1:3\nb 90000:1\nb 90000:2\nb 90000:3\n");
    Run run = Run.of("compare", wide, "--test", wide, "--methods aamse,lvq --json");
    assertThat(run.json().at("/methods/aamse/failure").asString())
        .contains("a neuron for each feature");
    assertThat(run.json().at("/methods/lvq/accuracy").asDouble()).isEqualTo(1);
  }

  @Test
  void reproduceReusesACellOnlyForTheSameData() throws IOException {
    xor("data/vowel/train.libsvm", 1);
    xor("data/vowel/test.libsvm", 2);
    Path out = folder.resolve("out");
    Object[] command = {"reproduce --json --seeds 2 --data", folder.resolve("data"), "-o", out};
    JsonNode first = Run.of(command).json();
    assertThat(first.at("/toys/cce/xor/solved").asDouble()).isEqualTo(1);
    assertThat(first.at("/toys/aamse/parity/error").asDouble()).isEqualTo(0.5);
    assertThat(first.at("/table/vowel/cce/accuracies")).hasSize(2);
    assertThat(out.resolve("report.html"))
        .content()
        .contains("published 50.65", "M&amp;S'81", "data:image/png")
        .doesNotContain("src=\"http", "<script");

    Files.writeString(out.resolve("cells/vowel-ce.properties"), "accuracies=0.");
    Run second = Run.of(command);
    assertThat(second.err().lines().filter(line -> line.endsWith("(from an earlier run)")))
        .hasSize(4);
    assertThat(second.json().at("/table/vowel/cce")).isEqualTo(first.at("/table/vowel/cce"));

    xor("data/vowel/test.libsvm", 3);
    assertThat(Run.of(command).succeeded().err()).doesNotContain("earlier run");
  }

  @Test
  void reproduceRefusesAFolderWithNoneOfTheSets() {
    Run.of("reproduce --data", folder, "-o", folder.resolve("out"))
        .refused("holds none of the folders");
  }

  @Test
  void inspectKeepsUsersTextAsText() throws IOException {
    Path data =
        Files.writeString(
            folder.resolve("d.csv"), "<u>x,y,label\n" + "1,5,<script>a\n9,2,b&c\n".repeat(4));
    for (String method : new String[] {"cce", "aamse", "lvq"}) {
      Path model = folder.resolve(method);
      Run.of("train", data, "--recipe paper --method " + method, "-o", model).succeeded();
      assertThat(Run.of("inspect", model, data).succeeded().out()).contains("100.00%");
      assertThat(folder.resolve(method + ".html"))
          .content()
          .contains("&lt;script&gt;a", "&lt;u&gt;x", "b&amp;c", "Confusion")
          .doesNotContain("<script", "<u>");
    }
    Run.of("inspect", folder.resolve("cce"), data, "--image 3x3").refused("2 features");
    Run.of("inspect", folder.resolve("cce"), data, "-o", data).refused("it is the input");
  }

  @Test
  void inspectStaysSmallWithAThousandClasses() throws IOException {
    Path data =
        Files.writeString(
            folder.resolve("d.libsvm"),
            IntStream.range(0, 1000)
                .mapToObj(k -> k + " " + (k + 1) + ":1\n")
                .collect(Collectors.joining())
                .repeat(2));
    Path model = folder.resolve("model");
    Run.of("train", data, "--method lvq --epochs 1 -o", model).succeeded();
    Run.of("inspect", model, data).succeeded();
    assertThat(Files.size(folder.resolve("model.html"))).isLessThan(1 << 20);
  }

  @Test
  void tuneWritesAModelAndItsTable() throws IOException {
    Path data = xor("a.libsvm", 1);
    Path model = folder.resolve("model");
    JsonNode result =
        Run.of("tune", data, "--recipe paper --rate 1 --time 3 --json --test", data, "-o", model)
            .json();
    assertThat(result.get("accuracy").asDouble()).isEqualTo(1);
    assertThat(result.get("candidates").findValuesAsString("outcome"))
        .filteredOn("scored"::equals)
        .hasSizeGreaterThan(2);
    assertThat(Run.of("evaluate", model, data, "--json").json().get("accuracy").asDouble())
        .isEqualTo(1);
    assertThat(Files.readAllLines(folder.resolve("model.candidates.csv")))
        .hasSize(1 + result.get("candidates").size())
        .startsWith("changes,accuracy,log_loss,seconds,outcome");
    Run.of("tune", data, "--time 0").refused("--time");
    Run.of("tune", data, "--rate fast").refused("rate: expected");
  }
}
