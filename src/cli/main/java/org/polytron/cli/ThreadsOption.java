package org.polytron.cli;

import org.polytron.parallel.Team;
import picocli.CommandLine.Option;

/** The {@code --threads} option, as a mixin. */
final class ThreadsOption {
  @Option(
      names = "--threads",
      paramLabel = "T",
      description = "The most threads to use. It changes no result. Default: one a core.")
  int threads = Team.allCores();

  int count() {
    return Team.checkSize(threads);
  }
}
