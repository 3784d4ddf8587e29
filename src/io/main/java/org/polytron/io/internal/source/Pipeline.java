package org.polytron.io.internal.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.CacheFile;

/**
 * One pass over some data. Each thread takes the next part, works on it, and waits for its turn to
 * commit. So one thread decompresses while others parse, memory is a part a thread, and the fault
 * that is reported is the first in the data.
 */
public final class Pipeline {
  /** The heap that each thread must have, with room to spare for the rows. */
  private static final long HEAP_A_THREAD = 32 << 20;

  /** The parts between two pauses. */
  private static final int ROUND = 32;

  /** Data that comes in parts. */
  public interface Feed {
    boolean hasMore();

    /** Whether what has been taken is all that has arrived, and so should be answered now. */
    default boolean isWaiting() {
      return false;
    }

    /** A worker for one round. No two at a time have the same member. */
    Worker worker(int member);
  }

  /** One thread's share of a pass. */
  public interface Worker {
    /** Takes the next part, while no other thread does. Only a round's first may wait for it. */
    void take(boolean first) throws IOException;

    /** Works on the part, beside other threads. */
    void work();

    /** Hands the part over. Parts are committed one at a time, in order. */
    void commit();
  }

  private final Feed feed;
  private final ReentrantLock turns = new ReentrantLock();
  private final Condition turnEnded = turns.newCondition();
  private long last;
  private long taken;
  private long committed;
  private volatile boolean failed;

  private Pipeline(Feed feed, long parts) {
    this.feed = feed;
    this.last = parts;
  }

  /** As many of so many threads as the heap has room for. */
  public static Team team(int threads) {
    return new Team(Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_A_THREAD, 1, threads));
  }

  /** Goes through all parts. Any pause is run on the calling thread, after each round of them. */
  public static void run(Feed feed, Team team, @Nullable Runnable pause) throws IOException {
    while (feed.hasMore()) {
      new Pipeline(feed, pause == null ? Long.MAX_VALUE : ROUND).runRound(team);
      if (pause != null) {
        pause.run();
      }
    }
  }

  private void runRound(Team team) throws IOException {
    try {
      team.run(team.size(), (_, member) -> work(member));
    } catch (UncheckedIOException e) {
      if (e instanceof CacheFile.Unusable || e.getCause() == null) {
        throw e;
      }
      throw e.getCause();
    }
  }

  private void work(int member) {
    boolean sound = false;
    try {
      Worker worker = feed.worker(member);
      while (!failed && takeTurn(worker)) {
        endTurn();
      }
      sound = true;
    } finally {
      if (!sound) {
        failed = true;
        endTurn();
      }
    }
  }

  private boolean takeTurn(Worker worker) {
    long turn = 0;
    try {
      synchronized (feed) {
        if (taken == last || !feed.hasMore()) {
          return false;
        }
        turn = taken++;
        worker.take(turn == 0);
        last = feed.isWaiting() ? taken : last;
      }
      worker.work();
    } catch (InvalidDataException e) {
      if (awaitTurn(turn)) {
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    boolean next = awaitTurn(turn);
    if (next) {
      worker.commit();
    }
    return next;
  }

  /** Returns false if an earlier part has failed. */
  private boolean awaitTurn(long turn) {
    turns.lock();
    try {
      while (committed != turn && !failed) {
        turnEnded.awaitUninterruptibly();
      }
      return !failed;
    } finally {
      turns.unlock();
    }
  }

  private void endTurn() {
    turns.lock();
    try {
      committed++;
      turnEnded.signalAll();
    } finally {
      turns.unlock();
    }
  }
}
