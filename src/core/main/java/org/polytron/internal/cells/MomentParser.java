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
import static java.time.temporal.ChronoField.YEAR_OF_ERA;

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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.text.Text;

/**
 * Reads the dates and times of one column. Names of months and days are English. Threads may share
 * one.
 */
public final class MomentParser {

  private static final int LONGEST = 80;

  private final boolean dayFirst;

  /** The form that fitted last, which is tried first. No two forms read one text differently. */
  private int usual;

  /** A parser for dates such as 1/2/2020 with the day first, or with the month. */
  public MomentParser(boolean dayFirst) {
    this.dayFirst = dayFirst;
  }

  /** What a cell means, or null if it is no valid moment. */
  public @Nullable Moment parse(String cell) {
    if (!mayBeOne(cell)) {
      return null;
    }
    String text = withoutZoneName(cell);
    List<DateTimeFormatter> forms = dayFirst ? Forms.DAY_FIRST : Forms.MONTH_FIRST;
    for (int tried = 0, first = usual; tried < forms.size(); tried++) {
      int form = (first + tried) % forms.size();
      ParsePosition position = new ParsePosition(0);
      try {
        TemporalAccessor fields = forms.get(form).parseUnresolved(text, position);
        if (fields != null && position.getIndex() == text.length()) {
          usual = form;
          return of(fields);
        }
      } catch (DateTimeException _) {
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

  /** A name such as CST stands for several zones, so the clock is taken as it shows. */
  private static String withoutZoneName(String cell) {
    int colon = cell.indexOf(':');
    return colon < 0 || cell.indexOf(' ', colon) < 0
        ? cell
        : cell.substring(0, colon) + Forms.ZONE_NAME.matcher(cell.substring(colon)).replaceAll("");
  }

  private static Moment of(TemporalAccessor fields) {
    int year = get(fields, YEAR, get(fields, YEAR_OF_ERA, -1));

    LocalDate day =
        year < 0
            ? null
            : LocalDate.of(year, get(fields, MONTH_OF_YEAR, 0), get(fields, DAY_OF_MONTH, 1));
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
    static final Pattern ZONE_NAME = Pattern.compile(" [A-Z]{3,5}(?= |$)| \\([A-Za-z ]+\\)$");

    private static final DateTimeFormatter MONTH = names(MONTH_OF_YEAR, Month.values());
    private static final DateTimeFormatter WEEKDAY = names(DAY_OF_WEEK, DayOfWeek.values());

    static final List<DateTimeFormatter> DAY_FIRST = forms("d/M/y", "d.M.y", "d-M-y", "d. M. y");
    static final List<DateTimeFormatter> MONTH_FIRST = forms("M/d/y", "M.d.y", "M-d-y");

    /**
     * Y is a year of four digits, y one of two or four, N a month's name, t a time, c one of just
     * hours, minutes and seconds, C all six numbers with only a T between, and z a zone. @ is the
     * word at, and angle brackets are square ones.
     */
    private static List<DateTimeFormatter> forms(String... ordered) {
      List<String> days = new ArrayList<>(List.of("Y-M-d"));
      days.addAll(List.of(ordered));
      days.addAll(List.of("Y/M/d", "Y.M.d", "[W[,] ]d[.] N[.][,] y", "d-N-y", "d/N/y", "dNy"));
      days.addAll(List.of("[W[,] ]N[.] d[,] y", "Y-N-d"));
      // An optional part costs as much as a whole form without one, so the commonest are plain.
      List<DateTimeFormatter> forms =
          new ArrayList<>(List.of(form("Y-M-d c"), form("Y-M-d"), form("Y-M-dTc")));
      for (String day : days) {
        forms.add(form(day + "[[T][,][:][_][ @][ ]t[ ]z]"));
      }
      for (String other : List.of("t[ ]z", "Y-M", "W N [ ]d t[ ]z[ ]Y", "N [ ]d t", "Cz")) {
        forms.add(form(other));
      }
      forms.add(form("<d/N/Y:c z>"));
      return List.copyOf(forms);
    }

    private static DateTimeFormatter form(String pattern) {
      DateTimeFormatterBuilder form = builder();
      for (char sign : pattern.toCharArray()) {
        switch (sign) {
          case '[' -> form.optionalStart();
          case ']' -> form.optionalEnd();
          case '<' -> form.appendLiteral('[');
          case '>' -> form.appendLiteral(']');
          case '@' -> form.appendLiteral("at");
          case 'Y' -> form.appendValue(YEAR, 4);
          case 'y' -> form.appendValueReduced(YEAR_OF_ERA, 2, 4, Moment.NO_CENTURY);
          case 'M' -> form.appendValue(MONTH_OF_YEAR, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'd' -> form.appendValue(DAY_OF_MONTH, 1, 2, SignStyle.NOT_NEGATIVE);
          case 'N' -> form.append(MONTH);
          case 'W' -> form.append(WEEKDAY);
          case 't' -> appendTime(form);
          case 'c' -> form.appendPattern("HH:mm:ss");
          case 'C' -> form.appendValue(YEAR, 4).appendPattern("MMdd'T'HHmmss");
          case 'z' -> form.appendPattern("['UTC']['GMT'][XXX][X]['['VV']']");
          default -> form.appendLiteral(sign);
        }
      }
      return form.toFormatter(Locale.ROOT);
    }

    private static void appendTime(DateTimeFormatterBuilder form) {
      form.appendValue(HOUR_OF_DAY, 1, 2, SignStyle.NOT_NEGATIVE)
          .appendPattern(":mm[:ss")
          .appendFraction(NANO_OF_SECOND, 0, 9, true)
          .appendPattern("[,")
          .appendFraction(NANO_OF_SECOND, 1, 9, false)
          .appendPattern("]][[ ][\u202f]")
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
