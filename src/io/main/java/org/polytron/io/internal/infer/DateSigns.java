package org.polytron.io.internal.infer;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Moment;
import org.polytron.internal.cells.MomentParser;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.table.ColumnSummary;

/** What a column's values show of whether they are dates, of which order and of which century. */
final class DateSigns {
  /** If no cell has a century, the latest year is one of the hundred from here on. */
  private static final int USUAL_FIRST_YEAR = 1950;

  private final ColumnSummary summary;
  private final MomentParser byDay = new MomentParser(true);
  private final MomentParser byMonth = new MomentParser(false);
  private final List<Object> others = new ArrayList<>();

  /** The years that are written in full, and those of two digits. */
  private final NavigableSet<Integer> years = new TreeSet<>();

  private final NavigableSet<Integer> shortYears = new TreeSet<>();

  /** The values that are valid only with the day first, and only with the month first. */
  private long dayFirst;

  private long monthFirst;
  private long dates;
  private boolean days;
  private boolean times;
  private @Nullable String twofold;

  private DateSigns(ColumnSummary summary) {
    this.summary = summary;
  }

  /** Gives up once too many values are no dates. */
  static DateSigns of(ColumnSummary summary) {
    DateSigns signs = new DateSigns(summary);
    for (Object cell : summary.values.all()) {
      signs.add(cell);
      if (signs.others.size() > allowed(summary)) {
        return new DateSigns(summary);
      }
    }
    return signs;
  }

  /** How many of a column's values may be slips or a mark: a tenth, or one. */
  static int allowed(ColumnSummary summary) {
    return Math.max(1, summary.values.size() / 10);
  }

  /** The one word among a column's other values, if it recurs and so marks a missing cell. */
  static @Nullable String mark(ColumnSummary summary, List<Object> others) {
    return others.size() == 1
            && others.get(0) instanceof String word
            && summary.values.count(word) > 1
        ? word
        : null;
  }

  @Nullable String mark() {
    return mark(summary, others);
  }

  private void add(Object cell) {
    Moment one = cell instanceof Moment typed ? typed : null;
    Moment other = one;
    if (cell instanceof String text) {
      one = byDay.parse(text);
      other = one != null && MomentParser.startsWithYear(text) ? one : byMonth.parse(text);
      if (one != null
          && other != null
          && !one.equals(other)
          && (twofold == null || text.compareTo(twofold) < 0)) {
        twofold = text;
      }
    }
    Moment either = one != null ? one : other;
    if (either == null) {
      others.add(cell);
      return;
    }
    dates++;
    dayFirst += other == null ? 1 : 0;
    monthFirst += one == null ? 1 : 0;
    times |= either.time() != null && !either.time().equals(LocalTime.MIDNIGHT);
    if (either.day() != null) {
      days = true;
      int year = either.day().getYear();
      (either.hasCentury() ? years : shortYears).add(either.hasCentury() ? year : year % 100);
    }
  }

  /** A few values that do not show their order serve as well as categories, and may be versions. */
  boolean areDates() {
    return dates > others.size()
        && (days || times)
        && (dates > ColumnSummary.FEW || doubtful() == null || 2 * dates > summary.filled());
  }

  /** A cell that has two meanings, if no other shows which holds. */
  private @Nullable String doubtful() {
    return dayFirst + monthFirst == 0 ? twofold : null;
  }

  /** Refuses dates whose order neither they nor an option show. */
  Schema.Dates content(@Nullable Boolean given, Consumer<String> notes) {
    String doubtful = doubtful();
    if (doubtful != null && given == null) {
      throw new InvalidDataException(
          "has dates such as "
              + Text.quote(doubtful)
              + ", and none shows whether the day or the month comes first; say which with --date-order dmy or mdy");
    }
    Boolean shown = dayFirst + monthFirst == 0 ? null : Boolean.valueOf(dayFirst > monthFirst);
    Integer first = firstYear();
    if (first != null && !shortYears.isEmpty()) {
      notes.accept(
          "years of two digits get the century of " + first + " to " + (first + 99) + " in ");
    }
    return new Schema.Dates(days, times, given != null ? given : shown, first, false);
  }

  /** The first of the hundred years that have the column's in their middle; null if it has more. */
  private @Nullable Integer firstYear() {
    int earliest = years.isEmpty() ? USUAL_FIRST_YEAR : years.first();
    int latest = years.isEmpty() ? USUAL_FIRST_YEAR + 99 : years.last();
    if (years.isEmpty() && !shortYears.isEmpty()) {
      // The years end where the longest stretch without any begins.
      int widest = 1;
      for (int year : shortYears) {
        int gap =
            Objects.requireNonNullElse(shortYears.higher(year), shortYears.first() + 100) - year;
        if (gap > widest) {
          widest = gap;
          latest = USUAL_FIRST_YEAR + Math.floorMod(year - USUAL_FIRST_YEAR, 100);
          earliest = latest + gap - 100;
        }
      }
    }
    return latest - earliest > 99 ? null : Integer.valueOf(earliest - (99 - latest + earliest) / 2);
  }
}
