package org.polytron.io.internal.records;

import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Moment;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.columns.Field;

/** One attribute of an ARFF header, which makes cells of its values. Threads may share it. */
final class ArffAttribute {
  final Field field;

  /** What a sparse row means by leaving it out: 0, or the first nominal value. */
  final Object absent;

  private final Map<String, String> nominal = new LinkedHashMap<>();
  private final @Nullable ThreadLocal<SimpleDateFormat> dates;
  private boolean days;
  private boolean times;

  /** Reads what follows the keyword. */
  ArffAttribute(ArffValues values) {
    String name = values.word();
    String pattern = "";
    Field.Type type = Field.Type.NOMINAL;
    if (values.skip('{')) {
      do {
        values.scan();
        nominal.put(values.text(), values.text());
      } while (values.skipSeparator());
    } else {
      String word = values.word();
      // KEEL writes a range after the type.
      type =
          switch (word.toLowerCase(Locale.ROOT).split("\\[", -1)[0]) {
            case "numeric", "real", "integer" -> Field.Type.NUMBER;
            case "string" -> Field.Type.STRING;
            case "date" -> Field.Type.EVIDENT;
            default ->
                throw new InvalidDataException(
                    "the attribute "
                        + Text.quote(name)
                        + " has the type "
                        + Text.quote(word)
                        + ", and not numeric, string, date or a list in braces");
          };
      pattern = type == Field.Type.EVIDENT ? values.word() : "";
    }
    this.field = new Field(name, type);
    this.absent =
        type == Field.Type.NUMBER ? (Object) 0.0 : nominal.keySet().stream().findFirst().orElse("");
    this.dates = pattern.isEmpty() ? null : formats(pattern);
  }

  private ThreadLocal<SimpleDateFormat> formats(String pattern) {
    try {
      SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
      format.setLenient(false);
      format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      format.set2DigitYearStart(
          Date.from(Year.of(Moment.NO_CENTURY).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC)));
      String letters = pattern.replaceAll("'[^']*'", "");
      days = letters.matches(".*[yY].*");
      times = letters.matches(".*[HhKkms].*");
      return ThreadLocal.withInitial(() -> (SimpleDateFormat) format.clone());
    } catch (IllegalArgumentException e) {
      throw new InvalidDataException("the date format " + Text.quote(pattern) + " is not valid", e);
    }
  }

  /** The cell that a value is, or its fault. */
  Object cell(String value) {
    if (field.type() == Field.Type.NOMINAL) {
      String declared = nominal.get(value);
      return declared != null
          ? declared
          : new InvalidDataException(
              Text.quote(value)
                  + " is none of its declared values, "
                  + Text.quoted(List.copyOf(nominal.keySet())));
    }
    return dates == null || !(days || times) ? value : moment(dates.get(), value);
  }

  /** The format's calendar is left with the value's own clock and offset. */
  private Object moment(SimpleDateFormat format, String value) {
    format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    ParsePosition position = new ParsePosition(0);
    Date parsed = format.parse(value, position);
    if (parsed == null || position.getIndex() < value.length()) {
      return new InvalidDataException(Text.quote(value) + " is no date in its attribute's format");
    }
    Calendar calendar = format.getCalendar();
    int offset = (calendar.get(Calendar.ZONE_OFFSET) + calendar.get(Calendar.DST_OFFSET)) / 1000;
    LocalDateTime own =
        LocalDateTime.ofEpochSecond(
            parsed.toInstant().getEpochSecond() + offset, 0, ZoneOffset.UTC);
    return new Moment(days ? own.toLocalDate() : null, times ? own.toLocalTime() : null, offset);
  }
}
