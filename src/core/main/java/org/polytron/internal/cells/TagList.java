package org.polytron.internal.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.polytron.data.Schema;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Text;

/** A cell that lists names. Letter case and order mean nothing to its tags. */
public record TagList(List<String> items) {
  private static final String SEPARATORS = "|;,";

  /** Whether text is a list as JSON, Python or NumPy print one of strings. */
  public static boolean isPrinted(String text) {
    return NumberList.isBracketed(text) && "'\"".indexOf(text.charAt(1)) >= 0;
  }

  /** Whether text may list several tags. */
  public static boolean hasSeparator(String text) {
    return text.indexOf('|') >= 0
        || text.indexOf(';') >= 0
        || text.indexOf(',') >= 0
        || NumberList.isBracketed(text);
  }

  /** A cell's tags: what stands between its separators, less brackets and quotes. */
  public static List<String> tagsOf(Object cell) {
    String text = cell instanceof TagList list ? String.join("|", list.items) : Cells.spell(cell);
    text = NumberList.isBracketed(text) ? text.substring(1, text.length() - 1) : text;
    text = text.replace("' '", "|").replace("'\n '", "|").toLowerCase(Locale.ROOT);
    List<String> tags = new ArrayList<>();
    for (int from = 0, to = 0; to <= text.length(); to++) {
      if (to == text.length() || SEPARATORS.indexOf(text.charAt(to)) >= 0) {
        String tag = Text.strip(text.substring(from, to), TagList::isWrapping);
        if (!tag.isEmpty()) {
          tags.add(tag);
        }
        from = to + 1;
      }
    }
    return tags;
  }

  private static boolean isWrapping(int c) {
    return c <= ' ' || c == '\'' || c == '"';
  }

  /** The items as a text of so many words. */
  @Override
  public String toString() {
    return String.join(" ", items);
  }

  /** A flag for each known tag. */
  static final class Reader implements Reading {
    private final Map<String, Integer> places = new HashMap<>();

    Reader(Schema.Tags tags) {
      for (int t = 0; t < tags.features(); t++) {
        places.put(tags.parts().get(t), t);
      }
    }

    @Override
    public boolean fits(String cell) {
      return tagsOf(cell).stream().anyMatch(places::containsKey);
    }

    @Override
    public boolean add(Object cell, int firstFeature, CellRow row) {
      List<String> tags = tagsOf(cell);
      int[] found = new int[tags.size()];
      Arrays.setAll(found, t -> places.getOrDefault(tags.get(t), -1));
      Arrays.sort(found);
      for (int t = 0; t < found.length; t++) {
        if (found[t] >= 0 && (t == 0 || found[t] != found[t - 1])) {
          row.add(firstFeature + found[t], 1);
        }
      }
      return found.length == 0 || found[found.length - 1] >= 0;
    }
  }
}
