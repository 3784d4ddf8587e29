package org.polytron.internal.cells;

import java.time.LocalDate;
import java.time.LocalTime;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Text;

/**
 * A moment as a trend and its cycles. The cycles follow the cell's own clock, and the trend UTC.
 */
public final class DateFeatures implements Reading {
  private static final double DAY_SECONDS = 86_400;

  /** The place of the first weekday. The features before it are numbers. */
  public static final int MONDAY = 4;

  /** The features of a cycle. */
  public static final int CYCLE = 3;

  private final Schema.Dates dates;
  private final int features;
  private final MomentParser byDay = new MomentParser(true);
  private final MomentParser byMonth = new MomentParser(false);

  DateFeatures(Schema.Dates dates) {
    this.dates = dates;
    this.features = dates.features();
  }

  @Override
  public boolean fits(String cell) {
    return byDay.parse(cell) != null || byMonth.parse(cell) != null;
  }

  @Override
  public void addMissing(int firstFeature, CellRow row) {
    for (int j = 0; j < features; j++) {
      row.add(firstFeature + j, dates.days() && j >= MONDAY && j < MONDAY + 7 ? 0 : Double.NaN);
    }
  }

  @Override
  public boolean add(Object cell, int firstFeature, CellRow row) {
    Moment moment = cell instanceof Moment typed ? typed : read(Cells.spell(cell));
    if (dates.firstYear() != null) {
      moment = moment.from(dates.firstYear());
    } else if (!moment.hasCentury()) {
      throw new InvalidDataException(
          "the year has two digits and so no century, and the training data spans over a hundred years; write it in full");
    }
    LocalDate day = moment.day();
    LocalTime time = moment.time();
    if (dates.days() ? day == null : time == null) {
      throw Cells.expected(dates.days() ? "a date" : "a time", cell);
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
      addCycle(firstFeature + features - CYCLE, seconds / 3600.0, 24, row);
    }
    return true;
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
    Moment moment = (dayFirst == null || dayFirst ? byDay : byMonth).parse(cell);

    if (dayFirst == null && !MomentParser.startsWithYear(cell)) {
      Moment other = byMonth.parse(cell);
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
