package org.polytron.cli.console;

import org.jspecify.annotations.Nullable;

/** A command has failed through no fault of its arguments or input, which means exit code 1. */
public class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  public Failure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
