package org.polytron.cli.option;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.polytron.cli.console.ProgressBar;
import org.polytron.cli.console.Terminal;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.io.Datasets;
import org.polytron.io.ReadOptions;

/** Reads data files with their notes and their progress shown. */
public record DataReader(Terminal terminal, int threads) {
  public static final String HELP =
      "CSV, Parquet, JSON Lines, ARFF, fastText, LIBSVM, NumPy or IDX data, plain or compressed; - is standard input.";

  public Dataset read(Path file, ReadOptions options) throws IOException {
    return read(List.of(file), options);
  }

  public Dataset read(List<Path> files, ReadOptions options) throws IOException {
    try (ProgressBar bar = new ProgressBar(terminal, "reading")) {
      return Datasets.read(files, shown(options, bar));
    }
  }

  /** Hands a file over in pieces of at most {@code window} rows, under a bar for the task. */
  public void stream(
      Path file, ReadOptions options, String task, int window, Consumer<Dataset> consumer)
      throws IOException {
    try (ProgressBar bar = new ProgressBar(terminal, task)) {
      long[] done = {0};
      Datasets.stream(
          file,
          shown(options, bar),
          piece -> {
            for (long from = 0; from < piece.rows(); from += window) {
              long first = from;
              long count = Math.min(window, piece.rows() - first);
              try {
                consumer.accept(
                    count == piece.rows() ? piece : piece.select(count, i -> first + i));
              } catch (InvalidDataException e) {
                throw located(
                    done[0] == 0 ? file : file + ", counting from after row " + done[0], e);
              }
              done[0] += count;
            }
          });
    }
  }

  /** A fault in rows that were read well, with the place that they came from. */
  public static InvalidDataException located(Object place, InvalidDataException fault) {
    return new InvalidDataException(place + ": " + fault.getMessage(), fault);
  }

  private ReadOptions shown(ReadOptions options, ProgressBar bar) {
    ReadOptions noted = options.withThreads(threads).withNotes(terminal::note);
    if (!terminal.isInteractive()) {
      return noted;
    }
    return noted.withProgress((bytes, total) -> {
      String detail = (bytes >> 20) + " MB";
      if (total > 0) {
        bar.update((double) bytes / total, detail);
      } else {
        bar.update(detail);
      }
    });
  }
}
