package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;

/** Compression, pipes, threads and pieces. */
class SourcesTest extends ReadingFixture {
  /** Its last line makes the reader go back to the first. */
  private static final String LATE_ZERO = lines(9000, i -> i % 3 + " 1:" + i) + "2 0:1\n";

  @ParameterizedTest
  @ValueSource(strings = {"plain", "gz", "bz2", "xz"})
  void readsEachCompressionFromAFileOrStandardInput(String suffix) throws IOException {
    List<String> expected = rows(read(LATE_ZERO));
    byte[] bytes = compressed(suffix, LATE_ZERO);
    Path file = Files.write(folder.resolve("A.SVM." + suffix.toUpperCase(Locale.ROOT)), bytes);
    assertThat(rows(Datasets.read(file))).hasSize(9001).isEqualTo(expected);
    InputStream usual = System.in;
    System.setIn(new ByteArrayInputStream(bytes));
    try {
      assertThat(rows(Datasets.read(Path.of("-")))).isEqualTo(expected);
    } finally {
      System.setIn(usual);
    }
    Files.write(file, bytes, StandardOpenOption.APPEND);
    assertThat(Datasets.read(file).rows()).as("two archives joined").isEqualTo(18_002);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "xz"})
  void refusesATruncatedArchive(String suffix) throws IOException {
    byte[] bytes = compressed(suffix, lines(20_000, i -> i % 3 + " 1:" + i));
    for (int length : new int[] {8, bytes.length / 9, bytes.length * 9 / 10, bytes.length - 1}) {
      Path file = Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, length));
      assertThat(refusal(file, training)).matches("line \\d+: the \\w+ archive is truncated.*");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "xz"})
  void damageAtTheStartOfALaterMemberIsNotTheEnd(String suffix) throws IOException {
    byte[] member = compressed(suffix, "a 1:1\nb 1:2\n");
    for (int at = 0; at < 3; at++) {
      byte[] bytes = Arrays.copyOf(member, 2 * member.length);
      System.arraycopy(member, 0, bytes, member.length, member.length);
      Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, member.length + 1 + at));
      assertThat(refusal(cut, training)).contains("truncated or damaged");
      bytes[member.length + at] ^= 1;
      assertThat(refusal(Files.write(cut, bytes), training)).contains("truncated or damaged");
    }
  }

  @Test
  void aPipeWhoseCacheCannotBeWrittenNamesTheFolder() {
    InputStream usual = System.in;
    System.setIn(new ByteArrayInputStream(new byte[1]));
    System.setProperty("polytron.cache", folder.resolve("absent").toString());
    try {
      assertThatThrownBy(() -> Datasets.read(Path.of("-")))
          .hasMessageContainingAll("absent", "-Dpolytron.cache=DIR");
    } finally {
      System.setIn(usual);
      System.clearProperty("polytron.cache");
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void readsANamedPipe() throws Exception {
    Path pipe = folder.resolve("pipe");
    Path file = Files.write(folder.resolve("a.gz"), compressed("gz", LATE_ZERO));
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer = new ProcessBuilder("cp", file.toString(), pipe.toString()).start();
    assertThat(rows(Datasets.read(pipe))).isEqualTo(rows(Datasets.read(file)));
    assertThat(writer.waitFor()).isZero();
  }

  @Test
  void anyNumberOfThreadsGivesTheSameDataAndTheFirstFault() throws IOException {
    String note = "\"" + "line\r\n\"\"and\"\", ".repeat(8) + "\"";
    String text =
        "x,note,label\r\n"
            + lines(40_000, i -> 1e9 + i / 4.0 + "," + note + "," + i / 900 + (i % 2 * 0.0 + "\r"));
    Path file = file("a.csv", text);
    Dataset one = Datasets.read(file, training.withThreads(1));
    assertThat(one.rows()).isEqualTo(40_000);
    assertThat(one.row(39_999)).containsExactly(1e9 + 9999.75, 1);
    Dataset many = Datasets.read(file, training.withThreads(5));
    assertThat(rows(many)).isEqualTo(rows(one));
    assertThat(many.labels()).isEqualTo(one.labels());
    assertThat(refusal(text + "1,2\n" + text + "1\n", training.withThreads(5)))
        .isEqualTo("line 360002: expected 3 cells, found 2");
  }

  @Test
  void streamsPiecesInOrderOnTheCallingThread() throws IOException {
    String padding = " #" + "x".repeat(1000);
    Path file = file("a.libsvm", lines(40_000, i -> "1:" + i + padding));
    List<Long> sizes = new ArrayList<>();
    long[] progress = new long[2];
    long[] next = {0};
    Thread caller = Thread.currentThread();
    Datasets.stream(
        file,
        predicting(new Schema.Indexed(1, 1))
            .withProgress((bytes, total) -> {
              progress[0] = bytes;
              progress[1] = total;
            }),
        piece -> {
          assertThat(Thread.currentThread()).isSameAs(caller);
          sizes.add(piece.rows());
          for (long row = 0; row < piece.rows(); row++) {
            assertThat(piece.row(row)[0]).isEqualTo(next[0]++);
          }
        });
    assertThat(next[0]).isEqualTo(40_000);
    assertThat(sizes).hasSize(2);
    assertThat(progress).containsOnly(Files.size(file));
  }

  @Test
  void namesTheFile() throws IOException {
    Path file = file("a.libsvm", "a 1:1\nb 1:x\n");
    assertThatThrownBy(() -> Datasets.read(file)).hasMessageStartingWith(file + ", line 2: ");
    assertThatThrownBy(() -> Datasets.read(folder)).hasMessageContaining("is a folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x\n%d\n|%d\n", "%d\r\n|%d\r\n", "{\"x\": %d}\n|{\"x\": %d}\n"})
  @EnabledOnOs({OS.LINUX, OS.MAC})
  @org.junit.jupiter.api.Timeout(
      value = 60,
      threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeIsAnsweredLineByLine(String forms) throws Exception {
    ReadOptions options = predicting(read("x,label\n1,a\n2,b\n").schema());
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer = new ProcessBuilder("cp", "/dev/stdin", pipe.toString()).start();
    java.io.PrintStream lines =
        new java.io.PrintStream(writer.getOutputStream(), true, StandardCharsets.UTF_8);
    lines.print(forms.split("\\|")[0].formatted(1));
    List<String> answers = new ArrayList<>();
    // The next line is written only once the last has been answered.
    Datasets.stream(
        pipe,
        options,
        piece -> {
          answers.addAll(rows(piece));
          if (answers.size() < 3) {
            lines.print(forms.split("\\|")[1].formatted(answers.size() + 1));
          } else {
            lines.close();
          }
        });
    assertThat(answers).containsExactly(": 1.0", ": 2.0", ": 3.0");
  }
}
