package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a test's main class in a JVM with other flags. */
public final class ChildJvm {
  public static final String VECTOR_MODULE = "--add-modules=jdk.incubator.vector";

  private ChildJvm() {}

  /** The lines that it prints, on either stream, less the JVM's own warnings. */
  public static List<String> run(Class<?> main, String... flags)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines =
        child
            .inputReader()
            .lines()
            .filter(line -> !line.matches("(WARNING:|Picked up) .*"))
            .toList();
    assertThat(child.waitFor()).as("exit code after %s", lines).isZero();
    return lines;
  }
}
