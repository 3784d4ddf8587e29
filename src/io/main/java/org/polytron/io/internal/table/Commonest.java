package org.polytron.io.internal.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.cells.NumberList;
import org.polytron.internal.cells.TagList;
import org.polytron.internal.math.Seeds;

/**
 * Counts a column's values in bounded memory. Past the bounds the commonest stay, and among equals
 * those with the least hashes, so that what stays of prose is a fair sample of it.
 */
public final class Commonest {
  private static final int MOST_VALUES = 1 << 17;
  private static final long MOST_CHARS = 1 << 23;

  /** A rank holds a length in units of this many characters. */
  private static final int UNIT = 16;

  /** Each value's count and its hash. */
  private final Map<Object, long[]> counts = new HashMap<>();

  private long chars;
  private boolean trimmed;

  void add(Object value, long cells) {
    add(value, new long[] {cells, Seeds.derive(0, value.hashCode())});
  }

  /** Takes another's counts over. No thread's timing decides when that is, and so what stays. */
  void add(Commonest other) {
    for (Map.Entry<Object, long[]> entry : other.counts.entrySet()) {
      add(entry.getKey(), entry.getValue());
    }
    trim(2);
  }

  private void add(Object value, long[] count) {
    long[] known = counts.putIfAbsent(value, count);
    if (known == null) {
      chars += length(value);
    } else {
      known[0] += count[0];
    }
  }

  /** About the characters of one of {@link Cells}. */
  public static int length(Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof NumberList list) {
      return Double.BYTES * list.values().length;
    }
    return value instanceof TagList tags ? UNIT * tags.items().size() : UNIT;
  }

  public long count(Object value) {
    long[] count = counts.get(value);
    return count == null ? 0 : count[0];
  }

  /** The values that stay, in no order. */
  public Set<Object> all() {
    trim(1);
    return counts.keySet();
  }

  /** A value with its count. */
  public record Counted(Object value, long count) {}

  /** The same with their counts. */
  public List<Counted> counted() {
    trim(1);
    List<Counted> all = new ArrayList<>(counts.size());
    for (Map.Entry<Object, long[]> entry : counts.entrySet()) {
      all.add(new Counted(entry.getKey(), entry.getValue()[0]));
    }
    return all;
  }

  public int size() {
    return all().size();
  }

  /** The count of each spelling of the values that stay. */
  public Map<String, Long> spelt() {
    Map<String, Long> spelt = new HashMap<>();
    for (Counted cell : counted()) {
      String text = Cells.spell(cell.value);
      spelt.put(text, spelt.getOrDefault(text, 0L) + cell.count);
    }
    return spelt;
  }

  /** Whether every value is still counted. */
  public boolean isComplete() {
    return !trimmed;
  }

  /** Cuts the table back to its bounds if it has grown to so many times those. */
  private void trim(int slack) {
    if (counts.size() <= slack * MOST_VALUES && chars <= slack * MOST_CHARS) {
      return;
    }
    long[] ranks = counts.entrySet().stream().mapToLong(Commonest::rank).sorted().toArray();
    int kept = 0;
    for (long room = MOST_CHARS; room > 0 && kept < Math.min(ranks.length, MOST_VALUES); kept++) {
      room -= UNIT * (ranks[kept] & 0xffff);
    }
    long last = ranks[kept - 1];
    trimmed |= counts.entrySet().removeIf(entry -> rank(entry) > last);
    chars = Math.min(MOST_CHARS, counts.keySet().stream().mapToLong(Commonest::length).sum());
  }

  /** From the top: how rare a value is, its hash, and its length. */
  private static long rank(Map.Entry<Object, long[]> entry) {
    long rarity = Short.MAX_VALUE - Math.min(entry.getValue()[0], Short.MAX_VALUE);
    return rarity << 48
        | entry.getValue()[1] >>> 32 << 16
        | Math.min(Math.ceilDiv(length(entry.getKey()), UNIT), 0xffff);
  }
}
