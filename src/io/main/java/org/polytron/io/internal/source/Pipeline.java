package org.polytron.io.internal.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.CacheFile;
import org.polytron.io.MalformedFileException;

/**
 * One pass over an input. Each thread takes the next chunk, parses it, and waits for its turn to
 * commit. So one thread decompresses while others parse, memory is a chunk a thread, and the fault
 * that is reported is the first in the file.
 */
public final class Pipeline {
  /** The heap that each thread must have, with room to spare for the rows. */
  private static final long HEAP_A_THREAD = 32 << 20;

  private final Input input;
  private final Input.Framing framing;
  private final int threads;
  private final Input.Chunk[] buffers;
  private final ReentrantLock turns = new ReentrantLock();
  private final Condition turnEnded = turns.newCondition();
  private long taken;
  private long committed;
  private long lines;
  private volatile boolean failed;

  /** A pass that starts after the given number of lines. */
  public Pipeline(Input input, Input.Framing framing, int threads, long lines) {
    this.input = input;
    this.framing = framing;
    this.threads = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_A_THREAD, 1, threads);
    this.buffers = new Input.Chunk[this.threads];
    this.lines = lines;
    for (int member = 0; member < buffers.length; member++) {
      buffers[member] = new Input.Chunk();
    }
  }

  /** Parses the next chunk on the calling thread. */
  public void step(RecordParser parser) throws IOException {
    try {
      work(buffers[0], parser, taken + 1);
    } catch (UncheckedIOException e) {
      throw unwrapped(e);
    }
  }

  /** Parses up to this many chunks, with a parser for each thread. */
  public void run(int chunks, Supplier<? extends RecordParser> parsers) throws IOException {
    long last = taken + chunks;
    try (Team team = new Team(input.headIsAll() ? 1 : threads)) {
      team.run(team.size(), (task, member) -> work(buffers[member], parsers.get(), last));
    } catch (UncheckedIOException e) {
      throw unwrapped(e);
    }
  }

  private static IOException unwrapped(UncheckedIOException e) {
    if (e instanceof CacheFile.Unusable || e.getCause() == null) {
      throw e;
    }
    return e.getCause();
  }

  private void work(Input.Chunk chunk, RecordParser parser, long last) {
    boolean sound = false;
    try {
      while (!failed && parseNext(chunk, parser, last)) {
        parser.line = 0;
      }
      sound = true;
    } finally {
      if (!sound) {
        failed = true;
        endTurn();
      }
    }
  }

  private boolean parseNext(Input.Chunk chunk, RecordParser parser, long last) {
    long turn = 0;
    try {
      synchronized (input) {
        if (taken == last || !input.hasMore()) {
          return false;
        }
        turn = taken++;
        input.next(chunk, framing);
      }
      for (int at = 0; at < chunk.length; ) {
        at = parser.parseRecord(chunk, at);
      }
      parser.finish();
      if (awaitTurn(turn)) {
        parser.commit(lines);
        lines += parser.line;
        endTurn();
      }
      return true;
    } catch (InvalidDataException e) {
      if (awaitTurn(turn)) {
        throw e instanceof MalformedFileException
            ? e
            : input.faultInRecord(lines + parser.line + 1, String.valueOf(e.getMessage()));
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns false if an earlier chunk has failed. */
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
