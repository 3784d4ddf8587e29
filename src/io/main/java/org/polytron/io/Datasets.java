package org.polytron.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.internal.source.Formats;
import org.polytron.io.internal.source.Source;
import org.polytron.train.InvalidSettingException;

/**
 * Reads CSV, Parquet, ARFF, fastText, LIBSVM, NumPy and IDX data: plain, zipped, or compressed with
 * gzip, bzip2 or xz. The path {@code -} is standard input. Input that cannot be used throws {@link
 * MalformedFileException}.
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
    return read(List.of(file), options);
  }

  /** Reads files of one format as one data set. Tables must have the same columns, in any order. */
  public static Dataset read(List<Path> files, ReadOptions options) throws IOException {
    List<Path> parts = new ArrayList<>();
    for (Path file : files) {
      parts.addAll(Source.parts(file));
    }
    if (parts.isEmpty()) {
      throw new InvalidSettingException("files: expected one or more, found none");
    }
    for (Path part : parts.subList(1, parts.size())) {
      if (Source.isStandardInput(part)
          || (Files.exists(part) && !Files.isRegularFile(part) && !Files.isDirectory(part))) {
        throw new MalformedFileException(
            part.toString(), 0, "of several files, only the first can be a pipe");
      }
    }
    try (Source source = new Source(parts.get(0), options)) {
      return Formats.reader(source, options).read(parts.subList(1, parts.size()));
    }
  }

  /**
   * Hands over a file's rows in pieces, in file order and on the calling thread, in bounded memory.
   * Without a schema, only the whole file shows what its features are, and so it is one piece.
   */
  public static void stream(Path file, ReadOptions options, Consumer<Dataset> consumer)
      throws IOException {
    if (options.schema() == null || options.newCategories()) {
      consumer.accept(read(file, options));
      return;
    }
    for (Path part : Source.parts(file)) {
      try (Source source = new Source(part, options)) {
        Formats.reader(source, options).stream(consumer);
      }
    }
  }
}
