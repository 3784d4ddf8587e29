package org.polytron.cli.option;

import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Terminal;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.io.ReadOptions;
import picocli.CommandLine.Option;

/** The option that lets a command go on past bad rows, as a mixin, and the count of those rows. */
public final class BadRows {
  /** What a bad row does to the command. */
  enum OnError {
    STOP,
    SKIP
  }

  private static final int NAMED = 10;

  @Option(
      names = "--on-error",
      paramLabel = "stop|skip",
      description =
          "Whether a bad row ends the command, or is skipped and counted. predict prints an empty line in its place. Default: stop.")
  OnError onError = OnError.STOP;

  /** For each row that is yet to be handed over, the records that were skipped just before it. */
  private final NavigableMap<Long, Long> gaps = new TreeMap<>();

  private long unread;
  private long unscored;

  /** The rows that have been handed over or found bad on the way. */
  private long done;

  /** Streams a file's sound rows to a consumer, which has no effect if it throws. */
  public void stream(
      DataReader reader,
      Path file,
      ReadOptions options,
      String task,
      int window,
      Consumer<Dataset> consumer)
      throws IOException {
    Terminal terminal = reader.terminal();
    if (onError == OnError.STOP) {
      reader.stream(file, options, task, window, consumer);
      return;
    }
    ReadOptions.Skipped listener =
        (record, fault) -> {
          name(terminal, fault.getMessage());
          gaps.merge(record - unread++, 1L, Long::sum);
        };
    reader.stream(
        file,
        options.withSkipped(listener),
        task,
        window,
        rows -> handOver(rows, consumer, terminal));
    if (count() > 0) {
      terminal.note(
          "skipped "
              + count()
              + (count() == 1 ? " bad row" : " bad rows")
              + " of "
              + (done + unread));
    }
  }

  /** A row that reads well may still be one that the model cannot score. Halving finds it. */
  private void handOver(Dataset rows, Consumer<Dataset> consumer, Terminal terminal) {
    try {
      consumer.accept(rows);
      done += rows.rows();
    } catch (InvalidDataException e) {
      long half = rows.rows() / 2;
      if (half > 0) {
        handOver(rows.select(half, i -> i), consumer, terminal);
        handOver(rows.select(rows.rows() - half, i -> half + i), consumer, terminal);
        return;
      }
      name(
          terminal,
          "a row that cannot be scored: "
              + String.valueOf(e.getMessage()).replaceFirst("^row 1", "it"));
      unscored++;
      long gap = before(0) + 1;
      gaps.merge(++done, gap, Long::sum);
    }
    gaps.headMap(done).clear();
  }

  private void name(Terminal terminal, @Nullable String fault) {
    if (count() < NAMED) {
      terminal.note("skipped " + fault);
    }
  }

  /**
   * The records that were skipped just before a row of those at hand; after the last, 0 is the end.
   */
  public long before(long row) {
    return gaps.isEmpty() ? 0 : gaps.getOrDefault(done + row, 0L);
  }

  public long count() {
    return unread + unscored;
  }
}
