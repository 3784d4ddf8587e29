package org.polytron.io.internal.table;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The summaries of a table's columns: of its first rows, and after a pass of all its rows too.
 * Plain numbers are summed up only where a decision needs them, which keeps a pass fast.
 */
public final class Survey {
  public final Heading heading;

  /** What marks a missing cell. */
  public final List<String> marks;

  private final IntFunction<ColumnSummary> summariser;
  private final @Nullable ColumnSummary[] first;
  private final @Nullable ColumnSummary[] whole;

  /** Empty before a pass. */
  private final Look[] looks;

  /** A glance, whose summary of a column has its spellings and is made when it is needed. */
  public Survey(Heading heading, List<String> marks, IntFunction<ColumnSummary> summariser) {
    this.heading = heading;
    this.marks = marks;
    this.summariser = summariser;
    this.first = new ColumnSummary[heading.width()];
    this.whole = new ColumnSummary[0];
    this.looks = new Look[0];
  }

  Survey(Survey glance, Look[] looks, @Nullable ColumnSummary[] whole) {
    this.heading = glance.heading;
    this.marks = glance.marks;
    this.summariser = glance.summariser;
    this.first = glance.first;
    this.whole = whole;
    this.looks = looks;
  }

  public boolean isWhole() {
    return looks.length > 0;
  }

  /** How closely all of a column has been looked at. */
  public Look look(int column) {
    return isWhole() ? looks[column] : Look.NONE;
  }

  /** A column in the first rows. A repeat or a fraction that it shows holds for the whole table. */
  public ColumnSummary first(int column) {
    ColumnSummary summary = first[column];
    if (summary == null) {
      summary = summariser.apply(column);
      first[column] = summary;
    }
    return summary;
  }

  /** The summary of all rows, or of the first if all were plain numbers and passed unseen. */
  public ColumnSummary best(int column) {
    ColumnSummary all = isWhole() ? whole[column] : null;
    return all != null && (looks[column].covers(Look.NUMBERS) || all.words > 0)
        ? all
        : first(column);
  }

  /** What these columns show of the decimal mark. */
  public DecimalSigns signs(List<Integer> columns) {
    DecimalSigns signs = new DecimalSigns();
    for (int column : columns) {
      signs.add(first(column).signs);
      ColumnSummary all = isWhole() ? whole[column] : null;
      if (all != null) {
        signs.add(all.signs);
      }
    }
    return signs;
  }
}
