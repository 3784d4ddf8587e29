package org.polytron.internal.math;

/**
 * Random numbers with no state: each is a function of a seed and of counters such as the epoch and
 * the row. They do not depend on the order in which threads ask, and a checkpoint need not hold
 * them.
 */
public final class Seeds {
  private Seeds() {}

  /** 64 random bits, which also serve as the seed of a further counter. This is SplitMix64. */
  public static long derive(long seed, long counter) {
    long bits = seed + (counter + 1) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
    return bits ^ bits >>> 31;
  }

  /** A number in [0, 1). */
  public static float uniform(long seed, long counter) {
    return (derive(seed, counter) >>> 40) * 0x1p-24f;
  }
}
