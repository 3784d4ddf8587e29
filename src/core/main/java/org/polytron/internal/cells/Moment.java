package org.polytron.internal.cells;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A date, a time of day or both, as a cell has them. Names of months and days are English.
 *
 * @param offset the seconds by which its clock is ahead of UTC; 0 if it does not say
 */
public record Moment(@Nullable LocalDate day, @Nullable LocalTime time, int offset) {
  private static final int LONGEST = 80;

  /**
   * What a cell means with its day before its month, or after; null if it is no valid moment then.
   */
  public static @Nullable Moment parse(String cell, boolean dayFirst) {
    if (!mayBeOne(cell)) {
      return null;
    }
    for (DateTimeFormatter form : dayFirst ? Forms.DAY_FIRST : Forms.MONTH_FIRST) {
      ParsePosition position = new ParsePosition(0);
      try {
        TemporalAccessor fields = form.parseUnresolved(cell, position);
        if (fields != null && position.getIndex() == cell.length()) {
          return of(fields);
        }
      } catch (DateTimeException invalid) {
        return null;
      }
    }
    return null;
  }

  /** Whether a moment's cell has only one meaning because its year comes first. */
  public static boolean startsWithYear(String cell) {
    return cell.length() > 4 && Text.isDigit(cell.charAt(1)) && Text.isDigit(cell.charAt(2));
  }

  /** Whether it has three digits or more in two groups, which spares most tables the formatters. */
  private static boolean mayBeOne(String cell) {
    int groups = 0;
    int digits = 0;
    for (int i = 0; i < cell.length() && cell.length() <= LONGEST; i++) {
      if (Text.isDigit(cell.charAt(i))) {
        digits++;
        groups += i == 0 || !Text.isDigit(cell.charAt(i - 1)) ? 1 : 0;
      }
    }
    return groups >= 2 && digits >= 3;
  }

  private static Moment of(TemporalAccessor fields) {
    LocalDate day =
        fields.isSupported(YEAR)
            ? LocalDate.of(
                get(fields, YEAR, 0), get(fields, MONTH_OF_YEAR, 0), get(fields, DAY_OF_MONTH, 1))
            : null;
    int hour = get(fields, HOUR_OF_DAY, 0);
    hour =
        fields.isSupported(AMPM_OF_DAY) && hour <= 12
            ? hour % 12 + 12 * get(fields, AMPM_OF_DAY, 0)
            : hour;
    LocalTime time =
        fields.isSupported(HOUR_OF_DAY)
            ? LocalTime.of(hour, get(fields, MINUTE_OF_HOUR, 0), get(fields, SECOND_OF_MINUTE, 0))
            : null;
    return new Moment(day, time, get(fields, OFFSET_SECONDS, 0));
  }

  private static int get(TemporalAccessor fields, ChronoField field, int absent) {
    return fields.isSupported(field) ? (int) fields.getLong(field) : absent;
  }

  /** Names come from maps, so no locale's data decides what is read. */
  private static final class Forms {
    private static final DateTimeFormatter MONTH = names(MONTH_OF_YEAR, Month.values());
    private static final DateTimeFormatter WEEKDAY = names(DAY_OF_WEEK, DayOfWeek.values());
    private static final DateTimeFormatter ZONE =
        builder()
            .optionalStart()
            .appendOffset("+HH:MM", "Z")
            .optionalEnd()
            .optionalStart()
            .appendOffset("+HHmm", "Z")
            .optionalEnd()
            .toFormatter(Locale.ROOT);

    static final List<DateTimeFormatter> DAY_FIRST = forms("d/M/y", "d.M.y", "d-M-y", "d. M. y");
    static final List<DateTimeFormatter> MONTH_FIRST = forms("M/d/y", "M.d.y", "M-d-y");

    /**
     * Y is a year of four digits, y one of two or four, N a month's name, t a time, c one of just
     * hours, minutes and seconds, and z a zone.
     */
    private static List<DateTimeFormatter> forms(String... ordered) {
      List<String> days = new ArrayList<>(List.of("Y-M-d"));
      days.addAll(List.of(ordered));
      days.addAll(
          List.of(
              "Y/M/d", "Y.M.d", "[W[,] ]d[.] N[.][,] y", "d-N-y", "d/N/y", "[W[,] ]N[.] d[,] y"));
      // Each optional part costs as much as a whole form without one, so the commonest come first,
      // plain.
      List<DateTimeFormatter> forms =
          new ArrayList<>(List.of(form("Y-M-d c"), form("Y-M-d"), form("Y-M-dTc")));
      for (String day : days) {
        forms.add(form(day + "[[T][,][ ]t[ ]z]"));
      }
      forms.addAll(List.of(form("t[ ]z"), form("Y-M"), form("W N d t z Y")));
      return List.copyOf(forms);
    }

    private static DateTimeFormatter form(String pattern) {
      DateTimeFormatterBuilder form = builder();
      for (char sign : pattern.toCharArray()) {
        switch (sign) {
          case '[' -> form.optionalStart();
          case ']' -> form.optionalEnd();
          case 'Y' -> form.appendValue(YEAR, 4);
          case 'y' -> form.appendValueReduced(YEAR, 2, 4, 1969);
          case 'M' -> form.appendValue(MONTH_OF_YEAR, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'd' -> form.appendValue(DAY_OF_MONTH, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'N' -> form.append(MONTH);
          case 'W' -> form.append(WEEKDAY);
          case 't' -> appendTime(form);
          case 'c' -> form.appendPattern("HH:mm:ss");
          case 'z' -> form.appendPattern("['UTC']['GMT']").append(ZONE).appendPattern("['['VV']']");
          default -> form.appendLiteral(sign);
        }
      }
      return form.toFormatter(Locale.ROOT);
    }

    private static void appendTime(DateTimeFormatterBuilder form) {
      form.appendValue(HOUR_OF_DAY, 1, 2, SignStyle.NOT_NEGATIVE)
          .appendPattern(":mm[:ss")
          .appendFraction(NANO_OF_SECOND, 0, 9, true)
          .appendPattern("][[ ][\u202f]")
          .appendText(AMPM_OF_DAY, Map.of(0L, "AM", 1L, "PM"))
          .optionalEnd();
    }

    /** A whole name, or its first three letters. */
    private static DateTimeFormatter names(ChronoField field, Enum<?>[] values) {
      Map<Long, String> whole = new HashMap<>();
      Map<Long, String> brief = new HashMap<>();
      for (Enum<?> value : values) {
        whole.put(whole.size() + 1L, value.name());
        brief.put(brief.size() + 1L, value.name().substring(0, 3));
      }
      return builder()
          .optionalStart()
          .appendText(field, whole)
          .optionalEnd()
          .optionalStart()
          .appendText(field, brief)
          .optionalEnd()
          .toFormatter(Locale.ROOT);
    }

    private static DateTimeFormatterBuilder builder() {
      return new DateTimeFormatterBuilder().parseCaseInsensitive();
    }
  }
}
