package org.polytron.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.internal.csv.CsvReader;
import org.polytron.io.internal.idx.IdxHeader;
import org.polytron.io.internal.idx.IdxReader;
import org.polytron.io.internal.libsvm.LibsvmReader;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Source;

/**
 * Reads LIBSVM, CSV and IDX data, plain or compressed with gzip, bzip2 or xz. The path {@code -} is
 * standard input. Input that cannot be used throws {@link MalformedFileException}.
 */
public final class Datasets {
  private Datasets() {}

  /** Reads training data. */
  public static Dataset read(Path file) throws IOException {
    return read(file, ReadOptions.defaults());
  }

  /** Reads labelled data as a model's training data was read. */
  public static Dataset read(Path file, Schema schema) throws IOException {
    return read(file, ReadOptions.defaults().withSchema(schema));
  }

  /** Reads a whole file. What outgrows the heap goes to a memory-mapped cache. */
  public static Dataset read(Path file, ReadOptions options) throws IOException {
    try (Source source = new Source(file, options)) {
      return reader(source, options).read();
    }
  }

  /**
   * Hands over a file's rows in pieces, in file order and on the calling thread, in bounded memory.
   * Without a schema, only the whole file shows what its features are, and so it is one piece.
   */
  public static void stream(Path file, ReadOptions options, Consumer<Dataset> consumer)
      throws IOException {
    if (options.schema() == null) {
      consumer.accept(read(file, options));
      return;
    }
    try (Source source = new Source(file, options)) {
      reader(source, options).stream(consumer);
    }
  }

  private static FormatReader reader(Source source, ReadOptions options) throws IOException {
    Input input = new Input(source);
    if (IdxHeader.begins(input.head())) {
      return new IdxReader(input, options);
    }
    input.beginText(options.encoding());
    boolean libsvm =
        switch (source.extension()) {
          case "csv", "tsv" -> false;
          case "libsvm", "svm", "svmlight" -> true;
          default -> options.delimiter() == null && LibsvmReader.recognises(input.head());
        };
    return libsvm ? new LibsvmReader(input, options) : new CsvReader(input, options);
  }
}
