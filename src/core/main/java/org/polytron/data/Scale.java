package org.polytron.data;

/**
 * The ways to fit a scaling. In sparse data, zeros stay zeros: only a column whose mean outweighs
 * its spread is centred. A column that never varies is taken out, except by {@link #MAX} and {@link
 * #NONE}.
 */
public enum Scale {
  /** The values as they are. */
  NONE,
  /** Each feature over its largest magnitude. */
  MAX,
  /** Each feature mapped to [-1, 1]. */
  MINMAX,
  /** Each feature centred, over its standard deviation. */
  STANDARD,
  /**
   * Each feature centred, and all over one number: for features that share a unit, as pixels do.
   */
  SHARED,
  /**
   * As {@link #STANDARD}, but a feature with heavy tails is centred on its median and compressed by
   * a logarithm, and a sparse one is divided by the typical size of its non-zeros.
   */
  ROBUST,
  /** Each feature centred on its median, over its interquartile range. Flags stay 0 and 1. */
  QUARTILES,
  /** For word counts: the logarithm of a count times the word's rarity, in rows of length 1. */
  TFIDF,
  /** As {@link #TFIDF}, and a word counts for more the fewer classes it keeps to. */
  WORDS,

  /**
   * For a table with text or very many categories: a term counts for more the fewer classes it
   * keeps to, and numbers are as in {@link #ROBUST}, but short beside the text.
   */
  WIDE
}
