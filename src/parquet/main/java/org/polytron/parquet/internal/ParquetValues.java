package org.polytron.parquet.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.io.api.Binary;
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
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/**
 * What the values of one of Parquet's types are to a table.
 *
 * @param ofWhole the Java value of a stored whole number; null if it is that number
 * @param ofBytes the cell of stored bytes
 */
record ParquetValues(
    Field.Type type,
    @Nullable String unusable,
    @Nullable LongFunction<Object> ofWhole,
    Function<Binary, Object> ofBytes) {
  /** The Julian day of 1 January 1970. */
  private static final long EPOCH_DAY = 2_440_588;

  static ParquetValues of(PrimitiveType type, FrameNotes.Note note) {
    PrimitiveTypeName stored = type.getPrimitiveTypeName();
    ChronoUnit span = note.span();
    ZoneId zone = note.zone();
    return switch (type.getLogicalTypeAnnotation()) {
      case DecimalLogicalTypeAnnotation decimal ->
          new ParquetValues(
              Field.Type.NUMBER,
              null,
              whole -> BigDecimal.valueOf(whole, decimal.getScale()),
              bytes ->
                  CellColumn.cell(
                      new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale())));
      case DateLogicalTypeAnnotation _ -> evident(LocalDate::ofEpochDay);
      case TimeLogicalTypeAnnotation time when span != null ->
          evident(whole -> Duration.of(whole, unit(time.getUnit())));
      case TimeLogicalTypeAnnotation time ->
          evident(whole -> LocalTime.MIDNIGHT.plus(whole, unit(time.getUnit())));
      case TimestampLogicalTypeAnnotation stamp ->
          evident(whole -> inZone(Instant.EPOCH.plus(whole, unit(stamp.getUnit())), zone));
      case IntLogicalTypeAnnotation whole
          when !whole.isSigned() && whole.getBitWidth() >= Integer.SIZE ->
          new ParquetValues(
              Field.Type.NUMBER,
              null,
              stored == PrimitiveTypeName.INT32
                  ? bits -> bits & 0xffffffffL
                  : bits -> new BigInteger(Long.toUnsignedString(bits)),
              Binary::toString);
      case Float16LogicalTypeAnnotation _ ->
          ofBytes(Field.Type.NUMBER, bytes -> Float.float16ToFloat(littleEndian(bytes).getShort()));
      case UUIDLogicalTypeAnnotation _ ->
          ofBytes(Field.Type.STRING, bytes -> HexFormat.of().formatHex(bytes.getBytes()));
      case StringLogicalTypeAnnotation _,
          EnumLogicalTypeAnnotation _,
          JsonLogicalTypeAnnotation _ ->
          text();
      case null, default -> plain(type, note);
    };
  }

  private static ParquetValues plain(PrimitiveType type, FrameNotes.Note note) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    ChronoUnit span = note.span();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> new ParquetValues(Field.Type.EVIDENT, null, null, Binary::toString);
      case INT96 -> ofBytes(Field.Type.EVIDENT, bytes -> inZone(oldTimestamp(bytes), note.zone()));
      case INT64 -> span != null ? evident(whole -> Duration.of(whole, span)) : number();
      case INT32, FLOAT, DOUBLE -> number();
      // Older writers give their strings no annotation.
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          meaning == null && type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
              ? text()
              : new ParquetValues(
                  Field.Type.EVIDENT,
                  meaning == null ? "raw bytes" : "values of the type " + meaning,
                  null,
                  Binary::toString);
    };
  }

  private static ParquetValues number() {
    return new ParquetValues(Field.Type.NUMBER, null, null, Binary::toString);
  }

  private static ParquetValues text() {
    return new ParquetValues(
        Field.Type.STRING, null, null, bytes -> CellColumn.text(bytes.getBytesUnsafe()));
  }

  private static ParquetValues evident(LongFunction<Object> value) {
    return new ParquetValues(Field.Type.EVIDENT, null, value, Binary::toString);
  }

  private static ParquetValues ofBytes(Field.Type type, Function<Binary, Object> value) {
    return new ParquetValues(type, null, null, bytes -> CellColumn.cell(value.apply(bytes)));
  }

  private static Object inZone(Instant instant, @Nullable ZoneId zone) {
    return zone == null ? instant : instant.atZone(zone);
  }

  private static ChronoUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
    return ChronoUnit.valueOf(unit.name());
  }

  /** Impala's and Spark's: the nanoseconds of a day, and then its Julian number. */
  private static Instant oldTimestamp(Binary value) {
    ByteBuffer bytes = littleEndian(value);
    long nanos = bytes.getLong();
    return Instant.EPOCH.plus(bytes.getInt() - EPOCH_DAY, ChronoUnit.DAYS).plusNanos(nanos);
  }

  private static ByteBuffer littleEndian(Binary value) {
    return value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
