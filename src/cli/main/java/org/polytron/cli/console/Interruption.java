package org.polytron.cli.console;

import java.util.concurrent.CountDownLatch;
import org.polytron.io.AtomicFiles;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, while there is work to lose. It runs as the
 * JVM's shutdown hook, so the exit code stays the signal's.
 */
public final class Interruption implements Runnable {
  private volatile CountDownLatch guards = new CountDownLatch(0);
  private volatile boolean requested;

  /** From now on, a signal waits for {@link #release}. */
  public void guard() {
    if (guards.getCount() == 0) {
      guards = new CountDownLatch(1);
    }
  }

  /** From now on, a signal ends the JVM at once. */
  public void release() {
    guards.countDown();
  }

  public void request() {
    requested = true;
  }

  public boolean isRequested() {
    return requested;
  }

  @Override
  public void run() {
    request();
    try {
      guards.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    AtomicFiles.discardUnfinished();
  }
}
