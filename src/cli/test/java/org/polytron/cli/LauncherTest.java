package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The launcher script in a mock checkout, with scripts that stand in for Java and Maven. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(60)
class LauncherTest {
  private static final String OPTIONS = "src/cli/main/dist/jvm.options";

  @TempDir Path folder;
  private Path checkout;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    for (String module : List.of("core", "io", "cli")) {
      write(checkout.resolve("src/" + module + "/main/Code.java"), "");
      write(checkout.resolve("src/" + module + "/pom.xml"), "");
    }
    write(checkout.resolve("pom.xml"), "");
    write(checkout.resolve(OPTIONS), Files.readString(Run.ROOT.resolve(OPTIONS)));
    write(checkout.resolve("polytron"), Files.readString(Run.ROOT.resolve("polytron")));
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/polytron"));
    write(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
    write(folder.resolve("jdk/bin/javac"), "");
    write(folder.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"; cat; exit 7\n");
    write(
        folder.resolve("jdk/bin/mvn"),
        """
        #!/bin/sh
        cat; echo compiling; echo >>builds; sleep 0.3; [ ! -e broken ] || exit 1
        mkdir -p src/cli/target/launcher/lib; touch src/cli/target/launcher/polytron.jar
        """);
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }

  private Process launch(String javaOptions) throws IOException {
    Path input = Files.writeString(Files.createTempFile(folder, "input", ""), "the input\n");
    ProcessBuilder builder = new ProcessBuilder("./link", "a b", "*").directory(folder.toFile());
    builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    builder.environment().put("JAVA_OPTS", javaOptions);
    builder.environment().put("PATH", folder.resolve("jdk/bin") + ":" + System.getenv("PATH"));
    return builder.redirectInput(input.toFile()).start();
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  @Test
  void buildsOnceAndPassesEverythingOn() throws Exception {
    Process first = launch("");
    Process second = launch("-Xmx1g -XX:+UseZGC");
    Run plain = Run.of(first);
    Run tuned = Run.of(second);
    assertThat(builds()).isEqualTo(1);
    assertThat(plain.exit()).as(plain.err()).isEqualTo(7);
    assertThat(plain.out().lines())
        .contains("--add-modules=jdk.incubator.vector", "-XX:ObjectAlignmentInBytes=64")
        .doesNotContain("compiling")
        .endsWith("a b", "*", "the input");
    assertThat(tuned.out().lines()).containsSequence("-Xmx1g", "-XX:+UseZGC", "-jar");
    assertThat(tuned.out().lines().filter(flag -> flag.matches("-XX:\\+Use.*GC"))).hasSize(1);
  }

  @Test
  void buildsAgainAfterAChangeOrAFailure() throws Exception {
    Run.of(launch(""));
    assertThat(Run.of(launch("")).err()).isEmpty();
    Path source = checkout.resolve("src/io/main/Code.java");
    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    Files.createFile(checkout.resolve("broken"));
    Run failed = Run.of(launch(""));
    assertThat(failed.exit()).isEqualTo(1);
    assertThat(failed.err()).contains("the build failed");
    Files.delete(checkout.resolve("broken"));
    assertThat(Run.of(launch("")).exit()).isEqualTo(7);
    assertThat(builds()).isEqualTo(3);
  }
}
