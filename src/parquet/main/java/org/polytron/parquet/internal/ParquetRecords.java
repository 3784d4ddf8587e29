package org.polytron.parquet.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.records.RecordWriter;
import org.polytron.io.internal.records.Records;

/** A Parquet file's rows, with one row group in memory at a time. */
public final class ParquetRecords implements Records {
  /** The service. */
  public static final class Opener implements Records.Parquet {
    @Override
    public Records open(FileChannel file) {
      try {
        return new ParquetRecords(file);
      } catch (IOException | RuntimeException | AssertionError | StackOverflowError e) {
        throw refusal(e);
      }
    }
  }

  private final ParquetFileReader reader;
  private final FileMetaData meta;
  private final List<ParquetColumn> columns;
  private final List<Field> fields;
  private int nextGroup;
  private long rowsLeft;

  private ParquetRecords(FileChannel file) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new Codecs())
            .usePageChecksumVerification()
            .build();
    // The channel is its caller's to close, and the reader holds nothing else.
    this.reader = ParquetFileReader.open(new ChannelFile(file), options);
    this.meta = reader.getFileMetaData();
    this.columns = ParquetColumn.of(meta.getSchema());
    this.fields = columns.stream().map(ParquetColumn::field).toList();
    if (columns.isEmpty()) {
      throw new InvalidDataException("the Parquet file has no columns");
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public long firstLine() {
    return 0;
  }

  @Override
  public void rewind() {
    nextGroup = 0;
    rowsLeft = 0;
  }

  @Override
  public boolean next(RecordWriter out) {
    try {
      while (rowsLeft <= 0) {
        if (nextGroup == reader.getRowGroups().size()) {
          return false;
        }
        openGroup(nextGroup++);
      }
      rowsLeft--;
      for (ParquetColumn column : columns) {
        column.writeNext(out);
      }
      return true;
    } catch (IOException | RuntimeException | AssertionError e) {
      throw refusal(e);
    }
  }

  private void openGroup(int group) throws IOException {
    if (reader.getRowGroups().get(group).getRowCount() <= 0) {
      return;
    }
    PageReadStore pages = reader.readRowGroup(group);
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(meta.getSchema()).getRootConverter(),
            meta.getSchema(),
            meta.getCreatedBy());
    for (ParquetColumn column : columns) {
      column.open(store, pages);
    }
    rowsLeft = pages.getRowCount();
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
