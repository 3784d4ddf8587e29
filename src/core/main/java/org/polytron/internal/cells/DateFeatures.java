package org.polytron.internal.cells;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;

/**
 * A moment as a trend and its cycles. The cycles follow the cell's own clock, and the trend UTC.
 */
public record DateFeatures(Schema.Dates dates) implements Expansion {
  private static final double DAY_SECONDS = 86_400;
  private static final List<String> OF_DAYS =
      List.of(
          "days since 1970",
          "day of year",
          "year sine",
          "year cosine",
          "Monday",
          "Tuesday",
          "Wednesday",
          "Thursday",
          "Friday",
          "Saturday",
          "Sunday");
  private static final List<String> OF_TIMES = List.of("hour", "day sine", "day cosine");
  private static final List<String> OF_BOTH =
      Stream.concat(OF_DAYS.stream(), OF_TIMES.stream()).toList();

  /** The place of the first weekday. The features before it are numbers. */
  public static final int MONDAY = 4;

  /** The features of a cycle. */
  public static final int CYCLE = 3;

  public static List<String> names(Schema.Dates dates) {
    return dates.days()
        ? (dates.times() ? OF_BOTH : OF_DAYS)
        : dates.times() ? OF_TIMES : List.of();
  }

  @Override
  public boolean fits(String cell) {
    return Moment.parse(cell, true) != null || Moment.parse(cell, false) != null;
  }

  @Override
  public void addMissing(int firstFeature, CellRow row) {
    for (int j = 0; j < dates.features(); j++) {
      row.add(firstFeature + j, dates.days() && j >= MONDAY && j < OF_DAYS.size() ? 0 : Double.NaN);
    }
  }

  @Override
  public void add(String cell, int firstFeature, CellRow row) {
    Moment moment = read(cell);
    LocalDate day = moment.day();
    LocalTime time = moment.time();
    if (dates.days() ? day == null : time == null) {
      throw new InvalidDataException(
          "expected a " + (dates.days() ? "date" : "time") + ", found " + Text.quote(cell));
    }
    int seconds = time == null ? 0 : time.toSecondOfDay();
    if (dates.days() && day != null) {
      row.add(
          firstFeature,
          (double) day.toEpochDay()
              + (dates.times() ? (seconds - moment.offset()) / DAY_SECONDS : 0));
      addCycle(firstFeature + 1, day.getDayOfYear(), day.lengthOfYear(), row);
      row.add(firstFeature + MONDAY + day.getDayOfWeek().getValue() - 1, 1);
    }
    if (dates.times()) {
      addCycle(firstFeature + dates.features() - CYCLE, seconds / 3600.0, 24, row);
    }
  }

  /** Adds a place in a cycle, with its sine and its cosine. */
  public static void addCycle(int feature, double place, int period, CellRow row) {
    double angle = 2 * Math.PI * place / period;
    row.add(feature, (float) place);
    row.add(feature + 1, (float) StrictMath.sin(angle));
    row.add(feature + 2, (float) StrictMath.cos(angle));
  }

  private Moment read(String cell) {
    Boolean dayFirst = dates.dayFirst();
    Moment moment = Moment.parse(cell, dayFirst == null || dayFirst);

    if (dayFirst == null && !Moment.startsWithYear(cell)) {
      Moment other = Moment.parse(cell, false);
      if (moment != null && other != null && !moment.equals(other)) {
        throw new InvalidDataException(
            Text.quote(cell)
                + " may have its day or its month first; write it as 2020-12-31, or say which with --date-order");
      }
      moment = moment == null ? other : moment;
    }
    if (moment == null) {
      throw new InvalidDataException(
          "expected a valid date or time"
              + (dayFirst == null ? "" : " with its " + (dayFirst ? "day" : "month") + " first")
              + ", found "
              + Text.quote(cell));
    }
    return moment;
  }
}
