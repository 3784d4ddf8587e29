package org.polytron.internal.cells;

import org.polytron.data.Schema;

/** Makes the features of one kind of {@link Schema.Content}. */
interface Expansion {
  static Expansion of(Schema.Content content) {
    if (content instanceof Schema.Words words) {
      return new TextFeatures(words);
    }
    return content instanceof Schema.Dates dates
        ? new DateFeatures(dates)
        : new NumberList(content.features());
  }

  /** Whether a cell is plainly of this kind, and so no column's name. */
  boolean fits(String cell);

  void addMissing(int firstFeature, CellRow row);

  /** Adds a cell's features, or throws an InvalidDataException. */
  void add(String cell, int firstFeature, CellRow row);
}
