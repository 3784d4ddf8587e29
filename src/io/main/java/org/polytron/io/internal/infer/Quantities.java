package org.polytron.io.internal.infer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Amount;
import org.polytron.internal.cells.Durations;
import org.polytron.internal.cells.MomentParser;
import org.polytron.internal.cells.Notation;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Commonest;
import org.polytron.io.internal.table.DecimalSigns;

/** Finds the columns whose cells are numbers in disguise: spans of time, and amounts with units. */
final class Quantities {
  /** So many units cover nearly all of a column of amounts. Codes have more endings. */
  private static final int USUAL_UNITS = 8;

  /** A column of durations, and the one word that recurs among them, if any. */
  record Spans(@Nullable String mark) {}

  private Quantities() {}

  /** Null unless nine values in ten are durations, and one of them is no time of day. */
  static @Nullable Spans spans(ColumnSummary summary) {
    MomentParser times = new MomentParser(true);
    List<Object> others = new ArrayList<>();
    boolean evident = false;
    boolean possible = false;
    for (Object cell : summary.values.all()) {
      if (cell instanceof String text && Durations.parse(text) != null) {
        evident = evident || (Durations.isEvident(text) && times.parse(text) == null);
        possible |= !Durations.isEvident(text);
      } else if (cell instanceof Duration) {
        evident = true;
      } else if (others.add(cell) && others.size() > DateSigns.allowed(summary)) {
        return null;
      }
    }
    // 500m may be minutes, but not beside 4km.
    String mark = DateSigns.mark(summary, others);
    boolean alone = others.isEmpty() || (mark != null && Amount.of(mark).number().isEmpty());
    return (evident || (possible && alone && summary.isVarious()))
            && 2 * others.size() < summary.values.size()
        ? new Spans(mark)
        : null;
  }

  /**
   * The amounts, or null. Most of their cells have a number; and if words set the column's tone,
   * nearly all have one of a few units.
   */
  static Schema.@Nullable Amounts amounts(ColumnSummary summary) {
    if (!summary.isVarious()) {
      return null;
    }
    Map<String, Long> units = new HashMap<>();
    long cells = 0;
    long numbered = 0;
    for (Commonest.Counted counted : summary.values.counted()) {
      Object cell = counted.value();
      long count = counted.count();
      cells += count;
      if (cell instanceof String text && Amount.mayHaveNumber(text)) {
        Amount amount = Amount.of(text);
        numbered += amount.number().isEmpty() ? 0 : count;
        units.merge(amount.unit(), count, Long::sum);
      } else if (cell instanceof String text && count > 1 && !Notation.isMissingNumber(text)) {
        units.merge(text.toLowerCase(Locale.ROOT), count, Long::sum);
      }
    }
    List<String> commonest = Categories.commonest(units, ColumnSummary.FEW);
    long usual = 0;
    for (String unit : commonest.subList(0, Math.min(USUAL_UNITS, commonest.size()))) {
      usual += units.getOrDefault(unit, 0L);
    }
    if (2 * numbered <= cells
        || commonest.isEmpty()
        || (summary.isText() && 10 * usual < 9 * cells)) {
      return null;
    }
    commonest.sort(null);
    return new Schema.Amounts(commonest);
  }

  /** What the numbers in a column of amounts show of the decimal mark. */
  static void addSigns(ColumnSummary summary, DecimalSigns signs) {
    for (Map.Entry<String, Long> cell : summary.values.spelt().entrySet()) {
      String number = Amount.of(cell.getKey()).number();
      signs.add(number, Notation.readings(number), cell.getValue());
    }
  }
}
