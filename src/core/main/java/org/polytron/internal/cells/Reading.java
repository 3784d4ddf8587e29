package org.polytron.internal.cells;

import org.polytron.data.Schema;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.TextFeatures;
import org.polytron.internal.text.Tokens;

/** Makes the features of one kind of {@link Schema.Content}. Threads may share one. */
interface Reading {
  static Reading of(Schema.Content content, Notation notation) {
    return switch (content) {
      case Schema.Words words -> new Prose(new TextFeatures(words));
      case Schema.Dates dates -> new DateFeatures(dates);
      case Schema.Numbers numbers -> new NumberList.Reader(numbers.features());
      case Schema.Durations _ -> new Durations();
      case Schema.Amounts amounts -> new Amount.Reader(amounts, notation);
      case Schema.Tags tags -> new TagList.Reader(tags);
    };
  }

  /** Whether a cell is plainly of this kind, and so no column's name. */
  boolean fits(String cell);

  /** Adds what a missing cell sets: by default no feature. */
  default void addMissing(int firstFeature, CellRow row) {}

  /**
   * Adds the features of one of {@link Cells}, or throws an InvalidDataException. Returns false if
   * training never saw its like.
   */
  boolean add(Object cell, int firstFeature, CellRow row);

  /** Any cell as words. */
  record Prose(TextFeatures terms) implements Reading {
    @Override
    public boolean fits(String cell) {
      return Tokens.proseWords(cell) > 2;
    }

    @Override
    public boolean add(Object cell, int firstFeature, CellRow row) {
      terms.add(Cells.spell(cell), firstFeature, row);
      return true;
    }
  }
}
