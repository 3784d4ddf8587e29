package org.polytron.internal.cells;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Date;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;

/**
 * A date, a time of day or both, to the second and by the cell's own clock.
 *
 * @param offset the seconds by which that clock is ahead of UTC; 0 if the cell does not say
 */
public record Moment(@Nullable LocalDate day, @Nullable LocalTime time, int offset) {
  /** The first of the hundred years that stand for those of two digits. */
  public static final int NO_CENTURY = 10_000;

  /** One of {@code java.time}'s dates, times or instants. */
  public static Moment of(TemporalAccessor value) {
    TemporalAccessor local =
        switch (value) {
          case Instant instant -> inUtc(instant);
          case YearMonth month -> month.atDay(1);
          default -> value;
        };
    LocalDate day = local.query(TemporalQueries.localDate());
    LocalTime time = local.query(TemporalQueries.localTime());
    ZoneOffset offset = local.query(TemporalQueries.offset());
    if (day == null && time == null) {
      throw Cells.unknown(value);
    }
    return new Moment(
        day, time == null ? null : time.withNano(0), offset == null ? 0 : offset.getTotalSeconds());
  }

  private static OffsetDateTime inUtc(Instant instant) {
    try {
      return instant.atOffset(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw new InvalidDataException("expected a date, found " + instant, e);
    }
  }

  /** JDBC's subclasses stand for what the machine's clock shows; a plain Date is an instant. */
  @SuppressWarnings("JavaUtilDate")
  static Moment of(Date date) {
    Instant instant = Instant.ofEpochMilli(date.getTime());
    return of(
        date.getClass() == Date.class
            ? instant
            : LocalDateTime.ofInstant(instant, ZoneId.systemDefault()));
  }

  /** False if its year was written with two digits. */
  public boolean hasCentury() {
    return day == null || day.getYear() / 100 != NO_CENTURY / 100;
  }

  /** The same with a century: its year is one of the hundred from the first on. */
  Moment from(int firstYear) {
    return day == null || hasCentury()
        ? this
        : new Moment(
            day.withYear(firstYear + Math.floorMod(day.getYear() - firstYear, 100)), time, offset);
  }

  // A record's own equals and hashCode are slow to start.
  @Override
  public boolean equals(Object other) {
    return other instanceof Moment that
        && offset == that.offset
        && Objects.equals(day, that.day)
        && Objects.equals(time, that.time);
  }

  @Override
  public int hashCode() {
    return 86_413 * Objects.hashCode(day) + (time == null ? 0 : time.toSecondOfDay());
  }

  /** In ISO 8601's form. */
  @Override
  public String toString() {
    String local = day == null ? "" + time : time == null ? "" + day : day + "T" + time;
    return offset == 0 ? local : local + ZoneOffset.ofTotalSeconds(offset);
  }
}
