package org.polytron.io.internal.csv;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.polytron.internal.math.Seeds;

/**
 * Counts a column's spellings in bounded memory. Past the bounds the commonest stay, and among
 * equals those with the least hashes, so that what stays of prose is a fair sample of it.
 */
final class Commonest {
  private static final int MOST_SPELLINGS = 1 << 17;
  private static final long MOST_CHARS = 1 << 23;

  /** A rank holds a length in units of this many characters. */
  private static final int UNIT = 16;

  private final Map<String, long[]> counts = new HashMap<>();
  private long chars;
  private boolean trimmed;

  void add(String text, long cells) {
    long[] count = counts.get(text);
    if (count == null) {
      counts.put(text, new long[] {cells, Seeds.derive(0, text.hashCode())});
      chars += text.length();
    } else {
      count[0] += cells;
    }
  }

  long count(String text) {
    long[] count = counts.get(text);
    return count == null ? 0 : count[0];
  }

  /** The spellings that stay, in no order. */
  Set<String> texts() {
    trim(1);
    return counts.keySet();
  }

  /** Whether every spelling is still counted. */
  boolean isComplete() {
    return !trimmed;
  }

  /** Cuts the table back to its bounds if it has grown to so many times those. */
  void trim(int slack) {
    if (counts.size() <= slack * MOST_SPELLINGS && chars <= slack * MOST_CHARS) {
      return;
    }
    long[] ranks = counts.entrySet().stream().mapToLong(Commonest::rank).sorted().toArray();
    int kept = 0;
    for (long room = MOST_CHARS;
        room > 0 && kept < Math.min(ranks.length, MOST_SPELLINGS);
        kept++) {
      room -= UNIT * (ranks[kept] & 0xffff);
    }
    long last = ranks[kept - 1];
    trimmed |= counts.entrySet().removeIf(entry -> rank(entry) > last);
    chars = Math.min(MOST_CHARS, counts.keySet().stream().mapToLong(String::length).sum());
  }

  /** From the top: how rare a spelling is, its hash, and its length. */
  private static long rank(Map.Entry<String, long[]> entry) {
    long rarity = Short.MAX_VALUE - Math.min(entry.getValue()[0], Short.MAX_VALUE);
    return rarity << 48
        | entry.getValue()[1] >>> 32 << 16
        | Math.min(Math.ceilDiv(entry.getKey().length(), UNIT), 0xffff);
  }
}
