package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.ColumnBatches;
import org.polytron.io.internal.columns.Field;

/** A Parquet file's rows, with a page of each wanted column in memory at a time. */
public final class ParquetTable implements ColumnBatches {
  /** About the values in a batch. */
  private static final long BATCH_VALUES = 1 << 19;

  /** The footer's length and the magic, which end a file. */
  private static final int TAIL = 8;

  /** The service. */
  public static final class Opener implements ColumnBatches.Parquet {
    @Override
    public ColumnBatches open(FileChannel file, Schema.@Nullable Table model) {
      try {
        return new ParquetTable(file, model);
      } catch (IOException | RuntimeException | StackOverflowError e) {
        throw refusal(e);
      }
    }
  }

  private final FileChannel file;
  private final List<RowGroup> groups;
  private final List<ParquetColumn> columns;
  private final List<Leaf> wanted = new ArrayList<>();
  private int nextGroup;
  private long rowsLeft;
  private long batchRows;
  private int rows;

  private ParquetTable(FileChannel file, Schema.@Nullable Table model) throws IOException {
    FileMetaData footer = footer(file);
    this.file = file;
    this.groups = requireNonNull(footer.getRow_groups());
    this.columns = new ParquetLayout(footer, model).columns();
  }

  private static FileMetaData footer(FileChannel file) throws IOException {
    ByteBuffer tail = Pages.read(file, file.size() - TAIL, TAIL);
    String magic =
        new String(tail.array(), Integer.BYTES, Integer.BYTES, StandardCharsets.ISO_8859_1);
    if (!magic.equals("PAR1") && !magic.equals("PARE")) {
      throw new IOException("it has no footer");
    }
    int length = tail.getInt();
    FileMetaData footer =
        magic.equals("PARE")
            ? null
            : Util.readFileMetaData(
                new ByteArrayInputStream(
                    Pages.read(file, file.size() - TAIL - length, length).array()));
    if (footer == null || footer.isSetEncryption_algorithm()) {
      throw new InvalidDataException("the Parquet file is encrypted; save it without encryption");
    }
    return footer;
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    for (ParquetColumn column : columns) {
      fields.add(column.field());
    }
    return fields;
  }

  @Override
  public void rewind(boolean[] asked) {
    nextGroup = 0;
    rowsLeft = 0;
    wanted.clear();
    for (int j = 0; j < asked.length; j++) {
      if (asked[j]) {
        wanted.addAll(columns.get(j).leaves());
      }
    }
  }

  @Override
  public int next(int mostRows) {
    try {
      while (rowsLeft <= 0 && nextGroup < groups.size()) {
        open(groups.get(nextGroup++));
      }
    } catch (RuntimeException e) {
      throw refusal(e);
    }
    rows = Math.clamp(Math.min(rowsLeft, batchRows), 0, mostRows);
    rowsLeft -= rows;
    return rows;
  }

  private void open(RowGroup group) {
    rowsLeft = group.getNum_rows();
    long values = rowsLeft;
    for (Leaf leaf : wanted) {
      values += leaf.open(file, group);
    }
    batchRows = Math.max(16, BATCH_VALUES / Math.max(1, values / Math.max(1, rowsLeft)));
  }

  @Override
  public CellColumn column(int column) {
    try {
      return columns.get(column).read(rows);
    } catch (IOException | RuntimeException | AssertionError e) {
      throw refusal(e);
    }
  }

  /** Damage shows as many kinds of exception, whose deepest cause says most. */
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
        "the Parquet file is truncated or damaged, or uses a feature that Polytron lacks ("
            + sign.lines().findFirst().orElse("")
            + ")",
        fault);
  }
}
