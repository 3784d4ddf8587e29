package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.text.Tokens;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Commonest;

/** Finds the columns whose values are worth reading word by word. */
final class Wording {
  /** With so many words, a cell is a sentence even if it recurs. */
  private static final int SENTENCE = 5;

  /** A word in so many different values is no coincidence. */
  private static final int RECURS = 3;

  private Wording() {}

  /**
   * Whether a column holds sentences; or values with words, of which a good share will be new in
   * later rows. That share is the one of the cells that occur once.
   */
  static boolean isText(ColumnSummary summary) {
    List<String> once = new ArrayList<>();
    long recurring = 0;
    double words = 0;
    for (Commonest.Counted cell : summary.values.counted()) {
      String text = Cells.spell(cell.value());
      words += Math.min(2 * SENTENCE, Tokens.proseWords(text));
      if (cell.count() > 1) {
        recurring += cell.count();
      } else {
        once.add(text);
      }
    }
    words /= Math.max(1, summary.values.size());
    if (words >= SENTENCE) {
      return summary.isVarious();
    }
    boolean open =
        summary.isMostlyUnique()
            || (once.size() > ColumnSummary.FEW && 10 * recurring <= 9 * summary.filled());
    return open && (words >= 2 || shareWords(once));
  }

  /**
   * Whether most values have a word in common with some of the others, as URLs do and ids do not.
   */
  private static boolean shareWords(List<String> values) {
    Map<String, Integer> counts = new HashMap<>();
    List<Set<String>> wordsOf = new ArrayList<>();
    for (String value : values) {
      wordsOf.add(Set.copyOf(Tokens.plainWords(value)));
      wordsOf.getLast().forEach(word -> counts.merge(word, 1, Integer::sum));
    }
    counts.values().removeIf(count -> count < RECURS || 10L * count > 9L * values.size());
    return 2
            * wordsOf.stream().filter(words -> words.stream().anyMatch(counts::containsKey)).count()
        > values.size();
  }
}
