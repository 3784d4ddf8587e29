package org.polytron.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.internal.objects.JdbcColumns;
import org.polytron.io.internal.objects.ObjectColumns;
import org.polytron.io.internal.read.DataFiles;
import org.polytron.io.internal.read.TableReader;
import org.polytron.io.internal.table.ColumnTable;

/**
 * Reads CSV, Parquet, JSON Lines, ARFF, fastText, LIBSVM, NumPy and IDX data: plain, zipped, or
 * compressed with gzip, bzip2 or xz. The path {@code -} is standard input. Tables may also come
 * from maps, columns or a database, and mean what a file of them would. Input that cannot be used
 * throws {@link MalformedFileException}.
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
    try (DataFiles data = new DataFiles(files, options)) {
      return data.reader().read();
    }
  }

  /** Reads the rows that a query has left, and leaves it open. */
  public static Dataset read(ResultSet rows, ReadOptions options) throws SQLException {
    return of("the result set", JdbcColumns.of(rows), options);
  }

  /**
   * Reads a table whose rows are maps by column name, in one iteration. A cell is what {@link
   * org.polytron.model.Classifier#predict(Map)} takes, and an absent one is missing. The columns
   * have the order of a {@link SequencedMap}, if all rows agree on it, or else that of their names.
   */
  public static Dataset of(Iterable<? extends Map<String, ?>> rows, ReadOptions options) {
    return of("the maps", ObjectColumns.ofRows(rows), options);
  }

  /** Reads a table by its columns: arrays of any type, or lists, that all have one length. */
  public static Dataset ofColumns(Map<String, ?> columns, ReadOptions options) {
    return of("the columns", ObjectColumns.ofColumns(columns), options);
  }

  private static Dataset of(String name, ObjectColumns columns, ReadOptions options) {
    try {
      return new TableReader(new ColumnTable(name, columns, columns.isOrdered()), options).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
    try (DataFiles data = new DataFiles(List.of(file), options)) {
      data.reader().stream(consumer);
    }
  }
}
