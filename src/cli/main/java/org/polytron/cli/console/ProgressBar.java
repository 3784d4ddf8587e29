package org.polytron.cli.console;

import java.util.Locale;

/** A bar on the terminal's status line. It appears only once the work has proved to be long. */
public final class ProgressBar implements AutoCloseable {
  private static final long DELAY_NANOS = 500_000_000;
  private static final long REDRAW_NANOS = 100_000_000;
  private static final int WIDTH = 20;

  /** A line that wraps cannot be redrawn. */
  private static final int MAX_LINE = 79;

  private final Terminal terminal;
  private final String task;
  private final long began = System.nanoTime();
  private long nextDraw = began + DELAY_NANOS;
  private double firstDone = Double.NaN;
  private long firstNanos;

  public ProgressBar(Terminal terminal, String task) {
    this.terminal = terminal;
    this.task = task;
  }

  /** Shows the share that is done, from 0 to 1, and the time left. Any thread may call it. */
  public synchronized void update(double done, String detail) {
    if (Double.isNaN(firstDone)) {
      firstDone = done;
      firstNanos = System.nanoTime();
    }
    if (isDue()) {
      int filled = (int) (Math.clamp(done, 0, 1) * WIDTH);
      double seconds = (System.nanoTime() - firstNanos) / 1e9;
      draw(
          String.format(
              Locale.ROOT,
              "[%s%s] %3d%%  %s left  %s",
              "#".repeat(filled),
              "-".repeat(WIDTH - filled),
              (int) (100 * done),
              done > firstDone ? clock(seconds * (1 - done) / (done - firstDone)) : "?",
              detail));
    }
  }

  /** Shows the time spent, for work of unknown length. */
  public synchronized void update(String detail) {
    if (isDue()) {
      draw(clock((System.nanoTime() - began) / 1e9) + "  " + detail);
    }
  }

  private boolean isDue() {
    return terminal.isInteractive() && System.nanoTime() - nextDraw >= 0;
  }

  private void draw(String text) {
    nextDraw = System.nanoTime() + REDRAW_NANOS;
    String line = task + " " + text;
    terminal.status(line.substring(0, Math.min(line.length(), MAX_LINE)));
  }

  private static String clock(double seconds) {
    long whole = Math.round(seconds);
    return String.format(Locale.ROOT, "%d:%02d", whole / 60, whole % 60);
  }

  @Override
  public void close() {
    terminal.status("");
  }
}
