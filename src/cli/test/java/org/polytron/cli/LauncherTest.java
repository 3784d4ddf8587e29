package org.polytron.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    for (String module : List.of("core", "io", "parquet", "cli")) {
      write(checkout.resolve("src/" + module + "/main/Code.java"), "");
      write(checkout.resolve("src/" + module + "/pom.xml"), "");
    }
    write(checkout.resolve("pom.xml"), "");
    write(checkout.resolve(OPTIONS), Files.readString(Run.ROOT.resolve(OPTIONS)));
    write(checkout.resolve("polytron"), Files.readString(Run.ROOT.resolve("polytron")));
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/polytron"));
    jdk("jdk", "25.0.1");
    write(
        folder.resolve("jdk/bin/mvn"),
        """
        #!/bin/sh
        cat; echo compiling; echo "$JAVA_HOME" >>builds; sleep 0.3; [ ! -e broken ] || exit 1
        mkdir -p src/cli/target/launcher/lib; touch src/cli/target/launcher/polytron.jar
        """);
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }

  /** A JDK whose {@code java} prints its version, its arguments and its input. */
  private Path jdk(String name, String version) throws IOException {
    Path jdk = folder.resolve(name);
    write(jdk.resolve("release"), "IMPLEMENTOR=\"A/B\"\nJAVA_VERSION=\"" + version + "\"\n");
    write(jdk.resolve("bin/javac"), "");
    write(
        jdk.resolve("bin/java"),
        """
        #!/bin/sh
        case $* in
          *DumpLoadedClassList*)
            for word; do
              case $word in -XX:DumpLoadedClassList=*) echo java/lang/Object >"${word#*=}" ;; esac
            done
            exit ;;
          *-Xshare:dump*)
            for word; do
              case $word in -XX:SharedArchiveFile=*) echo "VERSION$_JAVA_OPTIONS" >"${word#*=}" ;; esac
            done
            exit ;;
        esac
        printf '%s\\n' VERSION "$@"; cat; exit 7
        """
            .replace("VERSION", version));
    return jdk;
  }

  private Process launch(String javaOptions) throws IOException {
    return launch("JAVA_OPTS", javaOptions);
  }

  private Process launch(String variable, Object value) throws IOException {
    Path input = Files.writeString(Files.createTempFile(folder, "input", ""), "the input\n");
    ProcessBuilder builder = new ProcessBuilder("./link", "a b", "*").directory(folder.toFile());
    builder.environment().put("HOME", folder.toString());
    builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    builder.environment().put("PATH", folder.resolve("jdk/bin") + ":" + System.getenv("PATH"));
    builder.environment().put(variable, value.toString());
    return builder.redirectInput(input.toFile()).start();
  }

  /** What the mock {@code java} printed. */
  private List<String> started(String variable, Object value) throws Exception {
    Run run = Run.of(launch(variable, value));
    assertThat(run.exit()).as(run.err()).isEqualTo(7);
    return run.out().lines().toList();
  }

  private static Path archive(List<String> flags) {
    String prefix = "-XX:SharedArchiveFile=";
    String flag = flags.stream().filter(f -> f.startsWith(prefix)).findFirst().orElseThrow();
    return Path.of(flag.substring(prefix.length()));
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

  @Test
  void takesTheNewestJdkUnlessJavaHomeWillDo() throws Exception {
    jdk(".jdks/a", "99.0.9");
    jdk(".jdks/b", "99.0.10");
    jdk(".jdks/c", "98");
    assertThat(started("JAVA_HOME", "")).startsWith("99.0.10");
    assertThat(started("JAVA_HOME", folder.resolve("jdk"))).startsWith("25.0.1");
    assertThat(started("JAVA_HOME", jdk("old", "24.0.2"))).startsWith("99.0.10");
    assertThat(started("JAVA_HOME", jdk("older", "1.8.0_402"))).startsWith("99.0.10");
  }

  @Test
  void buildsWithAnotherJdkWhenTheNewestHasNoCompiler() throws Exception {
    Files.delete(jdk(".jdks/runtime", "99").resolve("bin/javac"));
    Path full = jdk(".jdks/full", "98");
    assertThat(started("JAVA_HOME", "")).startsWith("99");
    assertThat(checkout.resolve("builds")).hasContent(full.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"})
  void givesWayToTheUsersCollector(String variable) throws Exception {
    List<String> flags = started(variable, "-XX:+UseG1GC");
    assertThat(flags).doesNotContain("-XX:+UseSerialGC");
    assertThat(archive(flags)).as("made without the user's options").hasContent("25.0.1");
    assertThat(started(variable, "-Xmx1g")).contains("-XX:+UseSerialGC");
  }

  @Test
  void keepsAClassArchiveForEachJdk() throws Exception {
    Path first = archive(started("JAVA_HOME", jdk("jdk", "25.0.1")));
    Path other = archive(started("JAVA_HOME", jdk("other", "26")));
    assertThat(first).hasContent("25.0.1");
    assertThat(archive(started("JAVA_HOME", jdk("jdk", "25.0.2")))).hasContent("25.0.2");
    assertThat(first).doesNotExist();
    assertThat(other).hasContent("26");
  }

  @Test
  void thisJvmTakesEveryOptionWithoutAWord() throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    started("JAVA_HOME", jdk("jdk", Runtime.version().feature() + ".0.1")).stream()
        .filter(flag -> flag.matches("-[-XD].*") && !flag.contains("SharedArchiveFile"))
        .forEach(command::add);
    command.add("--version");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.contains("JAVA"));
    Run run = Run.of(builder.start()).succeeded();
    assertThat(run.err().lines()).allMatch(line -> line.contains("Using incubator modules"));
    assertThat(run.lines()).hasSize(3);
  }

  /** Bash 3 reads nothing from {@code source <(...)}. */
  @Test
  void theAdvisedCommandLoadsCompletion() throws Exception {
    String advice = "eval \"$(polytron completion)\"";
    assertThat(Run.of("completion --help").out()).contains(advice);
    Files.writeString(folder.resolve("script"), Run.of("completion").succeeded().out());
    String session = "polytron() { cat script; }; " + advice + "; complete -p polytron";
    Process bash = new ProcessBuilder("bash", "-c", session).directory(folder.toFile()).start();
    assertThat(Run.of(bash).succeeded().out()).contains("_complete_polytron");
  }
}
