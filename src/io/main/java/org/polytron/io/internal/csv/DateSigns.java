package org.polytron.io.internal.csv;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Moment;

/** What a column's spellings show of whether they are dates, and of which order. */
final class DateSigns {
  private final Tally tally;

  /** The cells that are valid only with the day first, and only with the month first. */
  private long dayFirst;

  private long monthFirst;
  private long dates;
  private boolean days;
  private boolean times;
  private @Nullable String twofold;
  private final List<String> others = new ArrayList<>();

  private DateSigns(Tally tally) {
    this.tally = tally;
  }

  /** Gives up once more than a tenth of the spellings, and more than one, are no dates. */
  static DateSigns of(Tally tally) {
    DateSigns signs = new DateSigns(tally);
    Set<String> cells = tally.spellings().texts();
    for (String cell : cells) {
      signs.add(cell);
      if (signs.others.size() > Math.max(1, cells.size() / 10)) {
        return new DateSigns(tally);
      }
    }
    return signs;
  }

  private void add(String cell) {
    Moment one = Moment.parse(cell, true);
    Moment other = one != null && Moment.startsWithYear(cell) ? one : Moment.parse(cell, false);
    Moment either = one != null ? one : other;
    if (either == null) {
      others.add(cell);
      return;
    }
    dates++;
    dayFirst += other == null ? 1 : 0;
    monthFirst += one == null ? 1 : 0;
    days |= either.day() != null;
    times |= either.time() != null && !either.time().equals(LocalTime.MIDNIGHT);
    if (one != null
        && other != null
        && !one.equals(other)
        && (twofold == null || cell.compareTo(twofold) < 0)) {
      twofold = cell;
    }
  }

  /** A few values that do not show their order serve as well as categories, and may be versions. */
  boolean areDates() {
    return dates > others.size()
        && (days || times)
        && (dates > Tally.FEW || doubtful() == null || 2 * dates > tally.filled());
  }

  /** A cell that has two meanings, if no other shows which holds. */
  @Nullable String doubtful() {
    return dayFirst + monthFirst == 0 ? twofold : null;
  }

  /** The one word that recurs among the dates, and so marks a missing cell; or null. */
  @Nullable String mark() {
    return others.size() == 1 && tally.count(others.get(0)) > 1 ? others.get(0) : null;
  }

  Schema.Dates content(@Nullable Boolean given) {
    Boolean shown = dayFirst + monthFirst == 0 ? null : Boolean.valueOf(dayFirst > monthFirst);
    return new Schema.Dates(days, times, given != null ? given : shown);
  }
}
