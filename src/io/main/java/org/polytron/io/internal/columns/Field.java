package org.polytron.io.internal.columns;

import org.jspecify.annotations.Nullable;

/**
 * A column as its format declares it.
 *
 * @param name empty if it has none
 * @param unusable what it holds that can be neither a feature nor a label, such as "maps"; or null
 */
public record Field(String name, Type type, @Nullable String unusable) {
  /** What the format says of a column's cells. */
  public enum Type {
    /** Nothing: they are what they show. */
    EVIDENT,
    /** The same, and they stand beside the table's own, as an index does; so they are no label. */
    KEY,
    NUMBER,
    /** One of some names, which are told apart exactly. */
    NOMINAL,
    /** Digits in its strings are names, not numbers. */
    STRING,
    TEXT
  }

  /** A column that can be used. */
  public Field(String name, Type type) {
    this(name, type, null);
  }
}
