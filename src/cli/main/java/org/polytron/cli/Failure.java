package org.polytron.cli;

import org.jspecify.annotations.Nullable;

/** A command has failed through no fault of its arguments or input, which means exit code 1. */
class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }

  Failure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
