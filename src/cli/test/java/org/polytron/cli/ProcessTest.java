package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.polytron.cli.Run.TEST;
import static org.polytron.cli.Run.TRAIN;

import java.io.BufferedReader;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.io.Checkpoint;
import org.polytron.io.ModelFiles;
import org.polytron.kernel.Kernels;

/** What needs a JVM of its own: signals, real pipes and a small heap. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class ProcessTest {
  private static final String VECTOR = "--add-modules=jdk.incubator.vector -XX:+UseSerialGC";

  @TempDir Path folder;
  private Path model;

  @BeforeEach
  void trainModel() {
    model = folder.resolve("m");
    Run.of("train", TRAIN, "--recipe paper --epochs 1 -o", model).succeeded();
  }

  @Test
  void withoutTheModuleItStartsAgainOnTheVectorKernels() throws Exception {
    Process process =
        Run.process("-Xmx256m", "train - --recipe paper --epochs 1 --json")
            .redirectInput(TRAIN.toFile())
            .start();
    assertThat(Run.of(process).json().get("kernels").textValue())
        .isEqualTo(Kernels.fastest().name());
  }

  /** The second run lacks the module, to show that a relaunch keeps options and exit code. */
  @Test
  void refusesAHugeIndexInASmallHeap() throws Exception {
    Path data = Files.writeString(folder.resolve("d.libsvm"), "1 2000000000:1\n");
    Run.of(Run.process(VECTOR + " -Xmx256m", "train", data).start()).refused("line 1", "limit");
    Files.writeString(data, "1 100000000:1\n2 1:1\n");
    Run run = Run.of(Run.process("-Xmx256m -XX:+UseG1GC", "train", data).start());
    run.refused("the heap has 256", "-Xmx");
  }

  @Test
  void refusesAModelThatClaimsAHugeSize() throws Exception {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(model)).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(model, bytes.putLong(12, 1L << 40).array());
    Run.of(Run.process(VECTOR + " -Xmx256m", "info", model).start()).refused("damaged");
  }

  @Test
  void outOfMemoryGivesTheCure() throws Exception {
    String flags = "--recipe paper --epochs 1 --neurons 20000 --batch 600";
    Run run = Run.of(Run.process(VECTOR + " -Xmx48m", "train", TRAIN, flags).start());
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.err()).contains("out of memory", "JAVA_OPTS=-Xmx").doesNotContain("\tat ");
  }

  @Test
  void aClosedPipeEndsQuietly() throws Exception {
    Process process = Run.process(VECTOR, "predict", model, TEST, "--scores").start();
    process.getInputStream().close();
    assertThat(new String(process.getErrorStream().readAllBytes(), UTF_8))
        .doesNotContain("polytron:");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void anOutputThatIsADescriptorKeepsWhatItsFileHeld() throws Exception {
    Path log = Files.writeString(folder.resolve("log"), "kept\n");
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("/dev/fd/1"));
    for (Path output : List.of(Path.of("/dev/stdout"), link)) {
      ProcessBuilder builder = Run.process(VECTOR, "predict", model, TEST, "-o", output);
      Run.of(builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())).start())
          .succeeded();
    }
    assertThat(Files.readAllLines(log)).startsWith("kept").hasSize(601);
  }

  @Test
  void aCacheThatCannotBeWrittenIsNoFaultOfTheData() throws Exception {
    Path data =
        Files.writeString(
            folder.resolve("d.csv"), "x,y,label\n" + "0.5,2,a\n1,3,b\n".repeat(500_000));
    String cache = " -Xmx48m -Dpolytron.cache=" + folder.resolve("absent");
    Run run = Run.of(Run.process(VECTOR + cache, "train", data).start());
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.err()).contains("absent", "-Dpolytron.cache=DIR").doesNotContain("\tat ");
  }

  @Test
  void aFailedWriteIsAnError() throws Exception {
    File full = new File("/dev/full");
    assumeTrue(full.exists(), "this system has no /dev/full");
    Run run = Run.of(Run.process(VECTOR, "info", model).redirectOutput(full).start());
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("cannot write to standard output");
  }

  @Test
  void aSignalEndsASearchWithItsBestModel() throws Exception {
    byte[] old = Files.readAllBytes(model);
    Process process =
        Run.process(VECTOR, "tune", TRAIN, "--candidates linear --time 1000 -o", model).start();
    try (BufferedReader err = process.errorReader(UTF_8)) {
      assertThat(err.readLine()).isNotNull();
      assertThat(process.waitFor(6, TimeUnit.SECONDS)).isFalse();
      process.toHandle().destroy();
      assertThat(err.lines().toList()).anyMatch(line -> line.contains("best model so far"));
      assertThat(process.waitFor()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }
    assertThat(model).hasBinaryContent(old);
    assertThat(ModelFiles.load(folder.resolve("m.partial")).labels()).hasSize(3);
  }

  @Test
  void aSignalReachesTheSecondJvmWhichSavesItsWork() throws Exception {
    byte[] old = Files.readAllBytes(model);
    Process process =
        Run.process("-Xmx256m", "train", TRAIN, "--recipe paper --epochs 1000000 -o", model)
            .start();
    try (BufferedReader err = process.errorReader(UTF_8)) {
      assertThat(err.lines().anyMatch(line -> line.startsWith("settings:"))).isTrue();
      process.toHandle().destroy();
      assertThat(err.lines().toList()).anyMatch(line -> line.contains("--resume"));
      assertThat(process.waitFor()).isEqualTo(143);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    assertThat(model).hasBinaryContent(old);
    assertThat(Checkpoint.load(folder.resolve("m.checkpoint")).state().done()).isPositive();
    assertThat(ModelFiles.load(folder.resolve("m.partial")).labels()).hasSize(3);
  }

  @Test
  void aModelLoadsAndPredictsWithNoThirdPartyJar() throws Exception {
    Run.of("train", Run.ROOT.resolve("testdata/tickets.csv"), "-o", model).succeeded();
    Path program =
        Files.writeString(
            folder.resolve("Serve.java"),
            """
            void main(String[] args) throws Exception {
              var model = org.polytron.io.ModelFiles.load(Path.of(args[0]));
              IO.print(model.labels().contains(model.predict(Map.of("text", "late parcel")).label()));
            }
            """);
    String ours =
        Stream.of("core", "io")
            .map(module -> Run.ROOT.resolve("src/" + module + "/target/classes").toString())
            .collect(Collectors.joining(java.io.File.pathSeparator));
    Path launcher = Path.of(System.getProperty("java.home"), "bin", "java");
    assertThat(
            Run.of(
                    new ProcessBuilder(Run.words(launcher, "-cp", List.of(ours), program, model))
                        .start())
                .lines())
        .containsExactly("true");
  }

  @Test
  void anOutputNamedForAnotherFormatIsRefused() {
    Run.of("predict", model, TEST, "-o", folder.resolve("p.Parquet")).refused("is CSV", ".parquet");
    Run.of("train", TRAIN, "-o", folder.resolve("m.onnx")).refusedEarly("polytron export");
  }

  @Test
  void aFileThatIsScoredIsNotTrainedOn() throws Exception {
    int rows = Run.of("train", TRAIN, "--epochs 1 --json").json().get("rows").intValue();
    assertThat(
            Run.of("train", TRAIN, TEST, "--epochs 1 --json --validation", TEST)
                .json()
                .get("rows")
                .intValue())
        .isEqualTo(rows);
  }
}
