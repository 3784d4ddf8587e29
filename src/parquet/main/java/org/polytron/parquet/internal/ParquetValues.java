package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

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
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/** What the values of one of Parquet's types are to a table, and the cell that each becomes. */
final class ParquetValues {
  /** The Julian day of 1 January 1970. */
  private static final long EPOCH_DAY = 2_440_588;

  private enum Kind {
    NUMBER,
    UNSIGNED,
    DECIMAL,
    HALF,
    TEXT,
    UUID,
    TRUTH,
    DATE,
    TIME,
    TIMESTAMP,
    DURATION,
    OTHER
  }

  final Field.Type type;

  /** What the values are, if a table can make nothing of them. */
  final @Nullable String unusable;

  private final SchemaElement element;
  private final Kind kind;
  private final ChronoUnit unit;
  private final @Nullable ZoneId zone;

  ParquetValues(Node node, FrameNotes.Note note) {
    this.element = node.element;
    this.kind = kindOf(node, note.span() != null);
    this.unit =
        Objects.requireNonNullElse(
            unitOf(node), Objects.requireNonNullElse(note.span(), ChronoUnit.NANOS));
    this.zone = note.zone();
    this.type =
        switch (kind) {
          case NUMBER, UNSIGNED, DECIMAL, HALF -> Field.Type.NUMBER;
          case TEXT, UUID -> Field.Type.STRING;
          default -> Field.Type.EVIDENT;
        };
    this.unusable =
        kind != Kind.OTHER
            ? null
            : node.meaning().isEmpty() ? "raw bytes" : "values of the type " + node.meaning();
  }

  private static Kind kindOf(Node node, boolean span) {
    return switch (node.meaning()) {
      case "DECIMAL" -> Kind.DECIMAL;
      case "FLOAT16" -> Kind.HALF;
      case "STRING", "UTF8", "ENUM", "JSON" -> Kind.TEXT;
      case "UUID" -> Kind.UUID;
      case "DATE" -> Kind.DATE;
      case "TIME", "TIME_MILLIS", "TIME_MICROS" -> span ? Kind.DURATION : Kind.TIME;
      case "TIMESTAMP", "TIMESTAMP_MILLIS", "TIMESTAMP_MICROS" -> Kind.TIMESTAMP;
      case "UINT_32", "UINT_64" -> Kind.UNSIGNED;
      case "INTEGER" ->
          requireNonNull(node.element.getLogicalType()).getINTEGER().isIsSigned()
              ? Kind.NUMBER
              : Kind.UNSIGNED;
      default ->
          switch (requireNonNull(node.element.getType())) {
            case BOOLEAN -> Kind.TRUTH;
            case INT96 -> Kind.TIMESTAMP;
            case INT64 -> span ? Kind.DURATION : Kind.NUMBER;
            case INT32, FLOAT, DOUBLE -> Kind.NUMBER;
            // Older writers give their strings no annotation.
            case BYTE_ARRAY -> node.meaning().isEmpty() ? Kind.TEXT : Kind.OTHER;
            case FIXED_LEN_BYTE_ARRAY -> Kind.OTHER;
          };
    };
  }

  private static @Nullable ChronoUnit unitOf(Node node) {

    String meaning = node.meaning();
    if (!meaning.startsWith("TIME")) {
      return null;
    }
    if (meaning.contains("_")) {
      return ChronoUnit.valueOf(meaning.substring(meaning.indexOf('_') + 1));
    }
    LogicalType logical = requireNonNull(node.element.getLogicalType());
    TimeUnit stored =
        requireNonNull(
            logical.isSetTIME() ? logical.getTIME().getUnit() : logical.getTIMESTAMP().getUnit());
    return ChronoUnit.valueOf(stored.getSetField().name());
  }

  /** Sets a row to what a stored whole number means. */
  void set(CellColumn out, int row, long whole) {
    if (whole == (int) whole && (kind == Kind.NUMBER || (kind == Kind.UNSIGNED && whole >= 0))) {
      out.set(row, (double) whole);
      return;
    }
    out.set(
        row,
        CellColumn.cell(
            switch (kind) {
              case UNSIGNED ->
                  element.getType() == Type.INT32
                      ? (Object) (whole & 0xffffffffL)
                      : new BigInteger(Long.toUnsignedString(whole));
              case DECIMAL -> BigDecimal.valueOf(whole, scale());
              case DATE -> LocalDate.ofEpochDay(whole);
              case TIME -> LocalTime.MIDNIGHT.plus(whole, unit);
              case TIMESTAMP -> inZone(Instant.EPOCH.plus(whole, unit));
              case DURATION -> Duration.of(whole, unit);
              default -> whole;
            }));
  }

  /** The cell that stored bytes mean. */
  Object cell(byte[] bytes) {
    if (kind == Kind.TEXT) {
      return CellColumn.text(bytes);
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return CellColumn.cell(
        switch (kind) {
          case DECIMAL -> new BigDecimal(new BigInteger(bytes), scale());
          case HALF -> Float.float16ToFloat(fields.getShort());
          // Impala's and Spark's: the nanoseconds of a day, and then its Julian number.
          case TIMESTAMP ->
              inZone(
                  Instant.EPOCH
                      .plusNanos(fields.getLong())
                      .plus(fields.getInt() - EPOCH_DAY, ChronoUnit.DAYS));
          default -> HexFormat.of().formatHex(bytes);
        });
  }

  private int scale() {
    LogicalType logical = element.getLogicalType();
    return logical != null ? logical.getDECIMAL().getScale() : element.getScale();
  }

  private Object inZone(Instant instant) {
    return zone == null ? instant : instant.atZone(zone);
  }
}
