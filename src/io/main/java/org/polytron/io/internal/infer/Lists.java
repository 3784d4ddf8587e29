package org.polytron.io.internal.infer;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.NumberList;
import org.polytron.internal.cells.TagList;
import org.polytron.io.internal.table.ColumnSummary;

/** Finds the columns whose cells are lists: of so many numbers each, or of any number of tags. */
final class Lists {
  /** Shorter lists that recur are names, such as the interval [0, 10]. */
  private static final int LONG = 8;

  private Lists() {}

  /** Whether the first rows of a column are enough to show that it holds vectors. */
  static boolean areEvident(ColumnSummary summary) {
    Schema.Numbers numbers = numbers(summary);
    return numbers != null && numbers.features() > LONG;
  }

  /** The vectors of the usual length, or null if the column holds something else. */
  static Schema.@Nullable Numbers numbers(ColumnSummary summary) {
    Map<Integer, Integer> lengths = new TreeMap<>();
    boolean fractions = false;
    boolean typed = false;
    for (Object cell : summary.values.all()) {
      int length = 0;
      if (cell instanceof NumberList list) {
        length = list.length();
        fractions = fractions || list.hasFractions();
        typed = true;
      } else if (cell instanceof String text && (length = NumberList.lengthOf(text)) > 0) {
        fractions |= text.indexOf('.') >= 0;
      } else if (!cell.equals("[]")) {
        return null;
      }
      lengths.merge(length, 1, Integer::sum);
    }
    lengths.remove(0);
    if (lengths.isEmpty()) {
      return null;
    }
    int usual = Collections.max(lengths.entrySet(), Map.Entry.comparingByValue()).getKey();
    // Whole numbers in lists of any length are tags.
    return (typed || usual > LONG || summary.isVarious()) && (fractions || lengths.size() == 1)
        ? new Schema.Numbers(usual)
        : null;
  }

  /**
   * The tags, or null if the column holds something else. Unlike the clauses of prose, tags recur
   * from value to value; and unlike its words, not within one.
   */
  static Schema.@Nullable Tags tags(ColumnSummary summary) {
    Map<String, Long> cells = new HashMap<>();
    Set<String> recurring = new HashSet<>();
    boolean lists = true;
    long items = 0;
    long repeats = 0;
    for (Object cell : summary.values.all()) {
      lists &= !(cell instanceof String text) || TagList.isPrinted(text) || text.equals("[]");
    }
    if (!lists && !(summary.isVarious() && isOftenParted(summary))) {
      return null;
    }
    for (Object cell : summary.values.all()) {
      List<String> tags = TagList.tagsOf(cell);
      Set<String> own = new HashSet<>(tags);
      items += tags.size();
      repeats += tags.size() - own.size();
      for (String tag : own) {
        Long before = cells.put(tag, cells.getOrDefault(tag, 0L) + summary.values.count(cell));
        if (before != null) {
          recurring.add(tag);
        }
      }
    }
    boolean few = lists && cells.size() <= Categories.UNPOOLED;
    boolean recur = 4L * (cells.size() - recurring.size()) < items && 20 * repeats <= items;
    List<String> kept = Categories.kept(cells, 0);
    kept.sort(null);
    return (few || recur) && !kept.isEmpty() ? new Schema.Tags(kept) : null;
  }

  private static boolean isOftenParted(ColumnSummary summary) {
    long parted = 0;
    for (Object cell : summary.values.all()) {
      parted += !(cell instanceof String text) || TagList.hasSeparator(text) ? 1 : 0;
    }
    return 2 * parted > summary.values.size();
  }
}
