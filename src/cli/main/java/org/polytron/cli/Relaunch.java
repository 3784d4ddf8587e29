package org.polytron.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.polytron.cli.console.Faults;

/**
 * A jar's manifest cannot ask for the Vector API, so plain {@code java -jar} starts a second JVM
 * that has it, with the same options, streams and exit code.
 */
final class Relaunch {
  private static final String MODULE = "jdk.incubator.vector";

  private static final String PARENT = "polytron.parent";

  /** Their options are among the JVM's arguments already. */
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private Relaunch() {}

  static boolean isNeeded() {
    return ModuleLayer.boot().findModule(MODULE).isEmpty()
        && !"scalar".equals(System.getProperty("polytron.kernels"))
        && ModuleFinder.ofSystem().find(MODULE).isPresent();
  }

  static int run(String[] args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--add-modules=" + MODULE);
    command.add("-D" + PARENT + "=" + ProcessHandle.current().pid());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    for (String arg : args) {
      command.add(reachable(arg));
    }
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().keySet().removeAll(OPTION_VARIABLES);
    Process child = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(child)));
    return child.waitFor();
  }

  /** In the second JVM, arranges to stop if the first is killed outright. */
  @SuppressWarnings("FutureReturnValueIgnored")
  static void followParent() {
    Long parent = Long.getLong(PARENT);
    if (parent != null) {
      ProcessHandle.of(parent)
          .ifPresent(first -> first.onExit().thenRun(() -> System.exit(Faults.FAILED)));
    }
  }

  /** A child does not inherit the pipe of a shell's {@code <(command)}, but Linux can name it. */
  private static String reachable(String arg) {
    String ours = "/proc/" + ProcessHandle.current().pid() + "/fd/";
    return Files.isDirectory(Path.of(ours)) ? arg.replaceFirst("(?<=^|=)/dev/fd/", ours) : arg;
  }

  /** Passes a signal on, and waits while the child saves its work. */
  private static void stop(Process child) {
    // On Windows that would kill it outright, and Ctrl-C has reached it anyway.
    if (child.supportsNormalTermination()) {
      child.destroy();
    }
    child.onExit().join();
  }
}
