package org.polytron.internal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ways in which a column's labels or categories are written, numbered as met, and counted. */
public final class Spellings {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> texts = new ArrayList<>();
  private long[] counts = new long[8];

  /** Counts some cells, and returns their spelling's number. */
  public int add(String text, long cells) {
    Integer number = numbers.get(text);
    if (number == null) {
      Limits.checkClasses(texts.size() + 1);
      number = texts.size();
      numbers.put(text, number);
      texts.add(text);
      counts = number < counts.length ? counts : Arrays.copyOf(counts, 2 * number);
    }
    counts[number] += cells;
    return number;
  }

  /** Moves all counts to another table. The numbers stay. */
  void moveTo(Spellings total) {
    for (int number = 0; number < texts.size(); number++) {
      if (counts[number] > 0) {
        total.add(texts.get(number), counts[number]);
        counts[number] = 0;
      }
    }
  }

  public int size() {
    return texts.size();
  }

  /** The spellings, by their numbers. */
  public List<String> texts() {
    return Collections.unmodifiableList(texts);
  }

  public long count(String text) {
    Integer number = numbers.get(text);
    return number == null ? 0 : counts[number];
  }

  /**
   * A name for each class, sorted: its commonest spelling, so that the order of the rows does not
   * matter. {@link Labels} has the rules.
   */
  public List<String> classes(boolean anyCase) {
    Map<String, String> best = new HashMap<>();
    for (String text : texts) {
      String key = anyCase ? Labels.caselessKey(text) : Labels.key(text);
      String rival = best.get(key);
      if (rival == null || beats(text, rival)) {
        best.put(key, text);
      }
    }
    return Labels.sorted(best.values());
  }

  private boolean beats(String text, String rival) {
    long lead = count(text) - count(rival);
    lead = lead != 0 ? lead : rival.length() - text.length();
    return (lead != 0 ? lead : text.compareTo(rival)) > 0;
  }
}
