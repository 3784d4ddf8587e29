package org.polytron.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --positive} option of a command that applies a model, as a mixin. */
public final class PositiveOption {
  @Option(
      names = "--positive",
      paramLabel = "LABEL",
      description = "Which of two classes is the positive one. Default: as in training.")
  public @Nullable String label;
}
