package org.polytron.parquet.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.ColumnBatches;
import org.polytron.io.internal.columns.Field;

/** A Parquet file's rows, with the wanted columns of one row group in memory at a time. */
public final class ParquetTable implements ColumnBatches {
  /** About the values in a batch. */
  private static final long BATCH_VALUES = 1 << 20;

  /** The service. */
  public static final class Opener implements ColumnBatches.Parquet {
    @Override
    public ColumnBatches open(FileChannel file, Schema.@Nullable Table model) {
      try {
        return new ParquetTable(file, model);
      } catch (IOException | RuntimeException | AssertionError | StackOverflowError e) {
        throw refusal(e);
      }
    }
  }

  private final ParquetFileReader reader;
  private final List<ParquetColumn> columns;
  private final List<ParquetColumn> wanted = new ArrayList<>();
  private int nextGroup;
  private long rowsLeft;
  private long batchRows;
  private int rows;

  private ParquetTable(FileChannel file, Schema.@Nullable Table model) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new Codecs())
            .usePageChecksumVerification()
            .build();
    // The channel is its caller's to close, and the reader holds nothing else.
    this.reader = ParquetFileReader.open(new ChannelFile(file), options);
    this.columns = new ParquetLayout(reader.getFileMetaData(), model).columns();
  }

  @Override
  public List<Field> fields() {
    return columns.stream().map(ParquetColumn::field).toList();
  }

  @Override
  public void rewind(boolean[] asked) {
    nextGroup = 0;
    rowsLeft = 0;
    wanted.clear();
    List<ColumnDescriptor> leaves = new ArrayList<>();
    for (int j = 0; j < asked.length; j++) {
      if (asked[j]) {
        wanted.add(columns.get(j));
        columns.get(j).leaves().forEach(leaf -> leaves.add(leaf.descriptor));
      }
    }
    reader.setRequestedSchema(leaves);
  }

  @Override
  public int next(int mostRows) {
    try {
      while (rowsLeft <= 0 && nextGroup < reader.getRowGroups().size()) {
        openGroup(nextGroup++);
      }
    } catch (IOException | RuntimeException | AssertionError e) {
      throw refusal(e);
    }
    rows = Math.clamp(Math.min(rowsLeft, batchRows), 0, mostRows);
    rowsLeft -= rows;
    return rows;
  }

  private void openGroup(int group) throws IOException {
    rowsLeft = reader.getRowGroups().get(group).getRowCount();
    if (rowsLeft > 0) {
      PageReadStore pages = reader.readRowGroup(group);
      long values = rowsLeft;
      for (ParquetColumn column : wanted) {
        for (Leaf leaf : column.leaves()) {
          values += leaf.open(pages);
        }
      }
      batchRows = Math.max(16, BATCH_VALUES / Math.max(1, values / rowsLeft));
    }
  }

  @Override
  public CellColumn column(int column) {
    try {
      return columns.get(column).read(rows);
    } catch (RuntimeException | AssertionError e) {
      throw refusal(e);
    }
  }

  /** The library reports damage by many kinds of exception, whose deepest cause says most. */
  private static InvalidDataException refusal(Throwable fault) {
    Throwable cause = fault;
    while (cause.getCause() != null && !(cause instanceof InvalidDataException)) {
      cause = cause.getCause();
    }
    if (cause instanceof InvalidDataException own) {
      return own;
    }
    String sign = Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    return new InvalidDataException(
        cause instanceof ParquetCryptoRuntimeException
            ? "the Parquet file is encrypted; save it without encryption"
            : "the Parquet file is truncated or damaged, or uses a feature that Polytron lacks ("
                + sign.lines().findFirst().orElse("")
                + ")",
        fault);
  }
}
