package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.rows.Spellings;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Commonest;

/** The categories of one column. Of many, those that occur once and a long tail share a feature. */
public final class Categories {
  /** With no more values than this, each has a feature. */
  static final int UNPOOLED = 100;

  private static final int MOST = 1 << 16;

  private Categories() {}

  /** A column of categories and nothing else. */
  static Schema.Column column(
      String name,
      ColumnSummary summary,
      ReadOptions options,
      boolean anyCase,
      Consumer<String> notes) {
    Map<String, Long> counts = summary.values.spelt();
    Spellings cells = spellings(kept(counts, 0), counts);
    if (cells.size() < counts.size() || !summary.values.isComplete()) {
      cells.add(CellDecoder.RARE, Integer.MAX_VALUE);
    }
    List<String> named = names(summary, options);
    for (String mark : named) {
      cells.add(mark, Integer.MAX_VALUE);
    }
    if (summary.bareMarks.size() + summary.quotedMarks.size() > named.size() || cells.size() == 0) {
      cells.add(CellDecoder.MISSING, Integer.MAX_VALUE);
    }
    List<String> categories = cells.classes(anyCase);
    if (categories.size() < cells.size()) {
      notes.accept("took spellings of one value, as in another letter case, for one category in ");
    }
    List<String> bareToo = new ArrayList<>(named);
    bareToo.retainAll(summary.bareMarks);
    return new Schema.Column(name, categories, bareToo, null);
  }

  /** The values that have a flag beside another reading: those in one cell of a hundred or more. */
  static List<String> common(ColumnSummary summary, boolean anyCase) {
    Spellings cells = new Spellings();
    for (Commonest.Counted cell : summary.values.counted()) {
      if (cell.count() >= ColumnSummary.ENOUGH && UNPOOLED * cell.count() >= summary.filled()) {
        cells.add(Cells.spell(cell.value()), cell.count());
      }
    }
    return cells.classes(anyCase);
  }

  private static Spellings spellings(List<String> kept, Map<String, Long> counts) {
    Spellings cells = new Spellings();
    for (String cell : kept) {
      cells.add(cell, counts.getOrDefault(cell, 0L));
    }
    return cells;
  }

  /** The marks that quotes make names of, unless an option says what is missing. */
  static List<String> names(ColumnSummary summary, ReadOptions options) {
    return options.missing() == null ? List.copyOf(summary.quotedMarks) : List.of();
  }

  /** Those of some names that get a feature, in a column that has so many already. */
  static List<String> kept(Map<String, Long> counts, int present) {
    return present + counts.size() > UNPOOLED
        ? commonest(counts, Math.max(0, MOST - present))
        : new ArrayList<>(counts.keySet());
  }

  /** At most so many of the names that recur, the commonest first. */
  static List<String> commonest(Map<String, Long> counts, int most) {
    List<Map.Entry<String, Long>> recurring = new ArrayList<>(counts.entrySet());
    recurring.removeIf(name -> name.getValue() < 2);
    recurring.sort((one, other) ->
        one.getValue().equals(other.getValue())
            ? one.getKey().compareTo(other.getKey())
            : other.getValue().compareTo(one.getValue()));
    List<String> names = new ArrayList<>();
    for (int i = 0; i < Math.min(most, recurring.size()); i++) {
      names.add(recurring.get(i).getKey());
    }
    return names;
  }

  /** A model's column, with the categories that only later data has after its own. */
  public static Schema.Column grown(CellDecoder decoder, ColumnSummary summary) {
    Schema.Column column = decoder.column;
    Map<String, Long> unseen = summary.values.spelt();
    unseen.keySet().removeIf(cell -> decoder.isMissing(cell) || decoder.category(cell, true) >= 0);
    Spellings added = spellings(kept(unseen, decoder.pools() ? column.features() : 0), unseen);
    if (!summary.bareMarks.isEmpty() && decoder.category("", false) < 0) {
      added.add(CellDecoder.MISSING, 1);
    }
    List<String> all = new ArrayList<>(column.categories());
    all.addAll(added.classes(true));
    return new Schema.Column(column.name(), all, column.missing(), null);
  }
}
