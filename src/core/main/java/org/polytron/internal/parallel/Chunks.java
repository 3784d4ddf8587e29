package org.polytron.internal.parallel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pass over many rows, cut into chunks whose size does not depend on the threads. Results come
 * back in the rows' order, so sums of them have the same bits on any machine.
 */
public final class Chunks {
  /** Enough rows to be worth a thread. */
  public static final int USUAL_ROWS = 1 << 15;

  /** What is made of rows [from, to). */
  @FunctionalInterface
  public interface Work<T> {
    T on(long from, long to);
  }

  /** What is done with rows [from, to). */
  @FunctionalInterface
  public interface Action {
    void on(long from, long to);
  }

  private Chunks() {}

  /** Works on chunks side by side, in no order. */
  public static void forEach(long rows, long chunkRows, int threads, Action action) {
    try (Team team = new Team(threads)) {
      team.run(
          Math.toIntExact(Math.ceilDiv(rows, chunkRows)),
          (chunk, member) -> {
            Team.checkInterrupt();
            action.on(chunk * chunkRows, Math.min(rows, (chunk + 1) * chunkRows));
          });
    }
  }

  /**
   * The same, and hands the results over in order. No more of them are alive than there are
   * threads.
   */
  public static <T> void inOrder(
      long rows, long chunkRows, int threads, Work<T> work, Consumer<T> collector) {
    try (Team team = new Team(threads)) {
      List<@Nullable T> results = new ArrayList<@Nullable T>(Collections.nCopies(threads, null));
      for (long at = 0; at < rows; at += chunkRows * threads) {
        long first = at;
        int count = (int) Math.min(threads, Math.ceilDiv(rows - at, chunkRows));
        team.run(
            count,
            (chunk, member) -> {
              Team.checkInterrupt();
              results.set(
                  chunk,
                  work.on(
                      first + chunk * chunkRows, Math.min(rows, first + (chunk + 1) * chunkRows)));
            });
        for (int chunk = 0; chunk < count; chunk++) {
          collector.accept(Objects.requireNonNull(results.set(chunk, null)));
        }
      }
    }
  }
}
