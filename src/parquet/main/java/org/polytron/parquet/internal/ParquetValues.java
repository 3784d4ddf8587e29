package org.polytron.parquet.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.records.RecordWriter;
import org.polytron.io.internal.records.Records.Type;

/** What the values of one of Parquet's types are to a table, and how each becomes a cell. */
record ParquetValues(Type type, String description, BiConsumer<ColumnReader, RecordWriter> writer) {
  /** The Julian day of 1 January 1970. */
  private static final long EPOCH_DAY = 2_440_588;

  private static final long NANOS = 1_000_000_000;

  private ParquetValues(Type type, BiConsumer<ColumnReader, RecordWriter> writer) {
    this(type, "", writer);
  }

  static ParquetValues unusable(String description) {
    return new ParquetValues(Type.UNUSABLE, description, (in, out) -> out.missing());
  }

  static ParquetValues of(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    PrimitiveTypeName stored = type.getPrimitiveTypeName();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return new ParquetValues(
          Type.NUMBER,
          (in, out) ->
              out.number(new BigDecimal(unscaled(in, stored), decimal.getScale()).doubleValue()));
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return evident(in -> LocalDate.ofEpochDay(in.getInteger()));
    } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return evident(in ->
          LocalTime.MIDNIGHT.plusNanos(whole(in, stored) * (NANOS / perSecond(time.getUnit()))));
    } else if (meaning instanceof TimestampLogicalTypeAnnotation stamp) {
      long units = perSecond(stamp.getUnit());
      return evident(
          in -> LocalDateTime.ofEpochSecond(Math.floorDiv(in.getLong(), units), 0, ZoneOffset.UTC));
    } else if (meaning instanceof IntLogicalTypeAnnotation whole && !whole.isSigned()) {
      return new ParquetValues(
          Type.NUMBER,
          (in, out) ->
              out.plain(
                  stored == PrimitiveTypeName.INT32
                      ? Integer.toUnsignedString(in.getInteger())
                      : Long.toUnsignedString(in.getLong())));
    } else if (meaning instanceof Float16LogicalTypeAnnotation) {
      return new ParquetValues(
          Type.NUMBER, (in, out) -> out.number(Float.float16ToFloat(littleEndian(in).getShort())));
    } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
      return new ParquetValues(
          Type.STRING, (in, out) -> out.text(HexFormat.of().formatHex(in.getBinary().getBytes())));
    }
    return switch (stored) {
      case BOOLEAN -> evident(ColumnReader::getBoolean);
      case INT32, INT64 ->
          new ParquetValues(Type.NUMBER, (in, out) -> out.number(whole(in, stored)));
      case FLOAT -> new ParquetValues(Type.NUMBER, (in, out) -> out.number(in.getFloat()));
      case DOUBLE -> new ParquetValues(Type.NUMBER, (in, out) -> out.number(in.getDouble()));
      case INT96 -> evident(ParquetValues::oldTimestamp);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(meaning, stored);
    };
  }

  /** Older writers give their strings no annotation. */
  private static ParquetValues bytes(
      @Nullable LogicalTypeAnnotation meaning, PrimitiveTypeName stored) {
    if (meaning == null
        ? stored != PrimitiveTypeName.BINARY
        : !(meaning instanceof StringLogicalTypeAnnotation
            || meaning instanceof EnumLogicalTypeAnnotation
            || meaning instanceof JsonLogicalTypeAnnotation)) {
      return unusable(meaning == null ? "raw bytes" : "values of the type " + meaning);
    }
    return new ParquetValues(
        Type.STRING,
        (in, out) -> {
          byte[] text = in.getBinary().getBytesUnsafe();
          out.text(text, 0, text.length);
        });
  }

  private static ParquetValues evident(Function<ColumnReader, Object> value) {
    return new ParquetValues(Type.EVIDENT, (in, out) -> out.plain(value.apply(in).toString()));
  }

  private static long whole(ColumnReader in, PrimitiveTypeName stored) {
    return stored == PrimitiveTypeName.INT32 ? in.getInteger() : in.getLong();
  }

  private static BigInteger unscaled(ColumnReader in, PrimitiveTypeName stored) {
    return stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64
        ? BigInteger.valueOf(whole(in, stored))
        : new BigInteger(in.getBinary().getBytes());
  }

  private static long perSecond(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 1_000;
      case MICROS -> 1_000_000;
      case NANOS -> NANOS;
    };
  }

  /** Impala's and Spark's: the nanoseconds of a day, and then its Julian number. */
  private static LocalDateTime oldTimestamp(ColumnReader in) {
    ByteBuffer bytes = littleEndian(in);
    long seconds = bytes.getLong() / NANOS;
    return LocalDate.ofEpochDay(bytes.getInt() - EPOCH_DAY).atStartOfDay().plusSeconds(seconds);
  }

  private static ByteBuffer littleEndian(ColumnReader in) {
    return in.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
