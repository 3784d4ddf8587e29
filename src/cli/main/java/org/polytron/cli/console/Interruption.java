package org.polytron.cli.console;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.polytron.io.AtomicFiles;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, while there is work to lose. It runs as the
 * JVM's shutdown hook, so the exit code stays the signal's.
 */
public final class Interruption implements Runnable {
  private volatile CountDownLatch guards = new CountDownLatch(0);
  private volatile boolean requested;
  private volatile @Nullable Thread worker;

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

  /** From now on, a signal also interrupts the calling thread. */
  public void guardByInterrupt() {
    worker = Thread.currentThread();
    guard();
  }

  /** Ends that, and clears the thread's status so that it can write files. */
  public synchronized void stopInterrupting() {
    worker = null;
    Thread.interrupted();
  }

  public synchronized void request() {
    requested = true;
    Thread running = worker;
    if (running != null) {
      running.interrupt();
    }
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
