package org.polytron.jmh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the command line on one thread, and finds how much of its time more threads could not share,
 * by looking at that thread's stack every millisecond. It prints JSON to the file that the first
 * argument names.
 */
public final class SerialTime {
  /** Work below one of these is cut into many tasks, unless it is also below one of the second. */
  private static final List<String> SHARED =
      List.of(
          "Step.tile",
          "Step.fetch",
          "RampInput.down",
          "RampInput.up",
          "Chunks.lambda",
          "Scorer.lambda$scan",
          "Pipeline.parseNext");

  private static final List<String> SERIAL =
      List.of("Input.next", "CsvParser.commit", "Packed.append");

  /** The first steps wait for the compiler. */
  private static final long COLD_STEP_NANOS = 300_000_000;

  private final Thread watched = Thread.currentThread();
  private long shared;
  private long steps;
  private long serialInWarmSteps;

  private SerialTime() {}

  /** The other arguments are the command's. */
  public static void main(String[] args) throws ReflectiveOperationException {
    SerialTime times = new SerialTime();
    Thread sampler = new Thread(times::sample);
    sampler.setDaemon(true);
    sampler.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> times.write(Path.of(args[0]))));
    Class.forName("org.polytron.cli.Main")
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  private void sample() {
    for (long last = System.nanoTime(); watched.isAlive(); ) {
      LockSupport.parkNanos(1_000_000);
      StackTraceElement[] stack = watched.getStackTrace();
      long now = System.nanoTime();
      add(stack, now - last);
      last = now;
    }
  }

  private synchronized void add(StackTraceElement[] stack, long nanos) {
    boolean isShared = isBelow(stack, SHARED) && !isBelow(stack, SERIAL);
    shared += isShared ? nanos : 0;
    if (isBelow(stack, List.of("Step.learn"))) {
      serialInWarmSteps += isShared || steps < COLD_STEP_NANOS ? 0 : nanos;
      steps += nanos;
    }
  }

  private static boolean isBelow(StackTraceElement[] stack, List<String> methods) {
    for (StackTraceElement frame : stack) {
      String name = frame.getClassName() + "." + frame.getMethodName();
      for (String method : methods) {
        if (name.contains(method)) {
          return true;
        }
      }
    }
    return false;
  }

  private synchronized void write(Path file) {
    double whole = 1e6 * (double) ManagementFactory.getRuntimeMXBean().getUptime();
    try {
      Files.writeString(
          file,
          "{\"step\": "
              + (double) serialInWarmSteps / (steps - COLD_STEP_NANOS)
              + ", \"run\": "
              + (1 - shared / whole)
              + "}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
