package org.polytron.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@link Checkpoints}, as a mixin. */
final class CheckpointOptions {
  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description =
          " Where the run's state is kept until it ends. Default: MODEL.checkpoint, with"
              + " -o MODEL.")
  @Nullable Path file;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "SECONDS",
      description = " The time between checkpoints. Default: 60.")
  @Nullable Double seconds;

  @Option(
      names = "--resume",
      description =
          " Go on from the checkpoint, or start afresh if there is none. The model is the"
              + " same as from an unbroken run.")
  boolean resume;

  boolean anyGiven() {
    return file != null || seconds != null || resume;
  }
}
