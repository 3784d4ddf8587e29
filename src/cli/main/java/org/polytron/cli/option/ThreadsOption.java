package org.polytron.cli.option;

import org.polytron.internal.parallel.Team;
import picocli.CommandLine.Option;

/** The {@code --threads} option, as a mixin. */
public final class ThreadsOption {
  @Option(
      names = "--threads",
      paramLabel = "T",
      description = "The most threads to use. It changes no result. Default: one a core.")
  int threads = Team.allCores();

  public int count() {
    return Team.checkSize(threads);
  }
}
