package org.polytron.internal.cells;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.text.CellRow;

/** Spans of time, as seconds. */
public final class Durations implements Reading {
  /** As clocks, pandas and Python show them: 4:05, 3:04:05 and 2 days, 3:04:05. */
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:([-+]?\\d{1,9}) days?,? ?\\+?)?(?:(-)?(?:(\\d{1,9}):(?=\\d\\d:))?(\\d{1,9}):([0-5]\\d(?:\\.\\d{1,9})?))?");

  /** With letters, as in 2h 50m. */
  private static final Pattern LETTERS =
      Pattern.compile(
          "(?:(\\d{1,9})d ?)?(-)?(?:(\\d{1,9}) ?h(?:rs?)? ?)?(?:(\\d{1,9}) ?m(?:ins?)? ?)?(?:(\\d{1,9}(?:\\.\\d{1,9})?) ?s(?:ecs?)?)?");

  /** The span that text is, in those forms or in ISO 8601's; or null. */
  public static @Nullable Duration parse(String text) {
    if (text.length() < 2 || "0123456789+-P".indexOf(text.charAt(0)) < 0) {
      return null;
    }
    Matcher parts = CLOCK.matcher(text);
    if (!(parts.matches() || parts.usePattern(LETTERS).matches())) {
      try {
        return text.matches("-?P[-\\dT].*") ? Duration.parse(text) : null;
      } catch (DateTimeException _) {
        return null;
      }
    }
    Duration clock =
        Duration.ofHours((long) part(parts, 3))
            .plusMinutes((long) part(parts, 4))
            .plusNanos(Math.round(part(parts, 5) * 1e9));
    return (parts.group(2) == null ? clock : clock.negated()).plusDays((long) part(parts, 1));
  }

  /** Whether a span's text can be nothing else, whereas 20s or 5m may be a name. */
  public static boolean isEvident(String text) {
    return text.contains(":") || text.contains("day") || text.contains("P");
  }

  private static double part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Double.parseDouble(parts.group(group));
  }

  @Override
  public boolean fits(String cell) {
    return parse(cell) != null;
  }

  @Override
  public void addMissing(int firstFeature, CellRow row) {
    row.add(firstFeature, Double.NaN);
  }

  @Override
  public boolean add(Object cell, int firstFeature, CellRow row) {
    if (!((cell instanceof String text ? parse(text) : cell) instanceof Duration span)) {
      throw Cells.expected("a duration", cell);
    }
    row.add(firstFeature, (double) span.getSeconds() + span.getNano() / 1e9);
    return true;
  }
}
