package org.polytron.cli;

import java.io.IOException;
import org.polytron.cli.console.Faults;
import org.polytron.cli.console.Terminal;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** One of the commands that {@link Main} lists, with its options as picocli fields. */
abstract class Subcommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = Integer.MAX_VALUE,
      description = "Show this help.")
  boolean help;

  /** Adds the options that are not fields. */
  void addOptions(CommandSpec spec) {}

  /**
   * Does the work. Bad usage or input is an {@link IllegalArgumentException} or an {@link
   * IOException}; {@link Faults} turns them into a message and an exit code.
   */
  abstract void run(Terminal terminal) throws IOException;
}
