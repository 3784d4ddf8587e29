package org.polytron.cli;

import java.util.concurrent.CompletableFuture;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, while there is work to lose. The JVM then exits
 * only after {@link #release}, with the signal's exit code.
 */
final class Interruption {
  private volatile CompletableFuture<Boolean> released = CompletableFuture.completedFuture(true);
  private volatile boolean requested;
  private boolean hooked;

  /** From now on, a signal waits. */
  void guard() {
    if (released.isDone()) {
      released = new CompletableFuture<>();
    }
    if (!hooked) {
      hooked = true;
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "polytron-interruption"));
      } catch (IllegalStateException alreadyExiting) {
        request();
      }
    }
  }

  /** From now on, a signal ends the JVM at once. */
  void release() {
    released.complete(true);
  }

  void request() {
    requested = true;
  }

  boolean isRequested() {
    return requested;
  }

  private void onSignal() {
    request();
    released.join();
  }
}
