package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.polytron.cli.console.Terminal;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a command did. */
record Run(int exit, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("polytron.root"));
  static final Path TRAIN = ROOT.resolve("testdata/shapes-train.csv");
  static final Path TEST = ROOT.resolve("testdata/shapes-test.csv");

  /**
   * Runs a command in this JVM. A string is split at its spaces; a path or a list is kept whole.
   */
  static Run of(Object... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exit = Main.run(new Terminal(out, err, false), words(parts));
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The same, with a Ctrl-C as soon as the training has begun. */
  static Run interrupted(Object... parts) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(new ByteArrayOutputStream(), err, false);
    terminal.interruption().request();
    return new Run(Main.run(terminal, words(parts)), "", err.toString(UTF_8));
  }

  /** The same in a JVM of its own. */
  static ProcessBuilder process(String jvmOptions, Object... parts) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path classes = Path.of(System.getProperty("java.class.path"));
    return new ProcessBuilder(
        words(java, jvmOptions, "-cp", classes, Main.class.getName(), List.of(words(parts))));
  }

  /** Waits for a process that says little on standard error. */
  static Run of(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  static String[] words(Object... parts) {
    List<String> words = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof String text) {
        words.addAll(List.of(text.split(" ")));
      } else if (part instanceof List<?> list) {
        list.forEach(word -> words.add(word.toString()));
      } else {
        words.add(part.toString());
      }
    }
    return words.toArray(new String[0]);
  }

  Run succeeded() {
    assertThat(exit).as(err).isZero();
    return this;
  }

  /** Asserts exit code 2, with no results and with a message that holds each of these. */
  Run refused(String... causes) {
    assertThat(exit).as(err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).contains(causes).doesNotContain("Exception", "\tat ");
    return this;
  }

  /** The same, and before any training. */
  void refusedEarly(String... causes) {
    assertThat(refused(causes).err).doesNotContain("settings:");
  }

  List<String> lines() {
    return succeeded().out.lines().toList();
  }

  JsonNode json() throws IOException {
    return JsonMapper.builder()
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .build()
        .readTree(succeeded().out);
  }
}
