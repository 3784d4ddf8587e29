package org.polytron.io.internal.source;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Team;
import org.polytron.io.MalformedFileException;

/** An input's chunks, for a parser on each thread. */
public final class RecordFeed implements Pipeline.Feed {
  private final Input input;
  private final Input.Framing framing;
  private final Supplier<? extends RecordParser> parsers;
  private final Map<Integer, Input.Chunk> buffers = new ConcurrentHashMap<>();
  private long lines;

  /** The records that follow so many lines. */
  public RecordFeed(
      Input input, Input.Framing framing, long lines, Supplier<? extends RecordParser> parsers) {
    this.input = input;
    this.framing = framing;
    this.lines = lines;
    this.parsers = parsers;
  }

  /** Parses all that the input has left; see {@link Pipeline#run}. */
  public void run(int threads, @Nullable Runnable pause) throws IOException {
    try (Team team = Pipeline.team(input.headIsAll() ? 1 : threads)) {
      Pipeline.run(this, team, pause);
    }
  }

  @Override
  public boolean hasMore() {
    return input.hasMore();
  }

  @Override
  public boolean isWaiting() {
    return input.isWaiting();
  }

  @Override
  public Pipeline.Worker worker(int member) {
    buffers.putIfAbsent(member, new Input.Chunk());
    return new Worker(Objects.requireNonNull(buffers.get(member)), parsers.get());
  }

  private final class Worker implements Pipeline.Worker {
    private final Input.Chunk chunk;
    private final RecordParser parser;

    /** What ended the chunk early. Its line is known only in its turn. */
    private @Nullable InvalidDataException fault;

    Worker(Input.Chunk chunk, RecordParser parser) {
      this.chunk = chunk;
      this.parser = parser;
    }

    @Override
    public void take(boolean first) throws IOException {
      parser.line = 0;
      try {
        input.next(chunk, framing, first);
      } catch (InvalidDataException e) {
        chunk.length = 0;
        fault = e;
      }
    }

    @Override
    public void work() {
      try {
        for (int at = 0; at < chunk.length; ) {
          at = parser.parseRecord(chunk, at);
        }
      } catch (InvalidDataException e) {
        fault = e;
      }
      parser.finish();
    }

    @Override
    public void commit() {
      long before = lines;
      Places places = (line, reason) -> input.faultInRecord(before + line + 1, reason);
      parser.commit(places);
      if (fault != null) {
        throw fault instanceof MalformedFileException
            ? fault
            : places.fault(parser.line, String.valueOf(fault.getMessage()));
      }
      lines += parser.line;
    }
  }
}
