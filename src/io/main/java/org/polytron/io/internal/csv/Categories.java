package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.rows.Spellings;
import org.polytron.io.ReadOptions;

/** The categories of one column. Of many, those that occur once and a long tail share a feature. */
final class Categories {
  /** With no more values than this, each has a feature. */
  static final int UNPOOLED = 100;

  private static final int MOST = 1 << 16;

  private final Tally tally;

  private final Spellings cells = new Spellings();
  private final List<String> named;
  private final List<String> categories;

  Categories(Tally tally, ReadOptions options) {
    this.tally = tally;

    this.named = names(tally, options);
    List<String> own = kept(tally, tally.spellings().texts(), 0);
    for (String cell : own) {
      cells.add(cell, tally.count(cell));
    }
    if (own.size() < tally.spellings().texts().size() || !tally.spellings().isComplete()) {
      cells.add(CellDecoder.RARE, Integer.MAX_VALUE);
    }
    for (String mark : named) {
      cells.add(mark, Integer.MAX_VALUE);
    }
    if (tally.bareMarks.size() + tally.quotedMarks.size() > named.size() || cells.size() == 0) {
      cells.add(CellDecoder.MISSING, Integer.MAX_VALUE);
    }
    this.categories = cells.classes(options.letterCase() != ReadOptions.LetterCase.KEEP);
  }

  /** The marks that quotes make names of, unless an option says what is missing. */
  static List<String> names(Tally tally, ReadOptions options) {
    return options.missing() == null ? List.copyOf(new TreeSet<>(tally.quotedMarks)) : List.of();
  }

  /** Those of some spellings that get a feature, in a column that has so many already. */
  private static List<String> kept(Tally tally, Collection<String> spellings, int present) {
    List<String> kept = new ArrayList<>(spellings);
    if (present + kept.size() > UNPOOLED) {
      kept.removeIf(cell -> tally.count(cell) < 2);
    }
    if (present + kept.size() > MOST) {
      kept.sort(
          Comparator.comparingLong((String cell) -> -tally.count(cell))
              .thenComparing(Comparator.naturalOrder()));
      kept.subList(Math.max(0, MOST - present), kept.size()).clear();
    }
    return kept;
  }

  /** A model's column, with the categories that only later data has after its own. */
  static Schema.Column grown(Schema.Column column, CellDecoder decoder, Tally tally) {
    List<String> unseen = new ArrayList<>(tally.spellings().texts());
    unseen.removeIf(cell -> decoder.isMissing(cell) || decoder.category(cell, true) >= 0);
    Spellings added = new Spellings();
    for (String cell : kept(tally, unseen, decoder.pools() ? column.features() : 0)) {
      added.add(cell, tally.count(cell));
    }
    if (!tally.bareMarks.isEmpty() && decoder.category("", false) < 0) {
      added.add(CellDecoder.MISSING, 1);
    }
    List<String> all = new ArrayList<>(column.categories());
    all.addAll(added.classes(true));
    return new Schema.Column(column.name(), all, column.missing(), null);
  }

  boolean mergesSpellings() {
    return categories.size() < cells.size();
  }

  Schema.Column column(String name) {
    List<String> bareToo = new ArrayList<>(named);
    bareToo.retainAll(tally.bareMarks);
    return new Schema.Column(name, categories, bareToo, null);
  }
}
