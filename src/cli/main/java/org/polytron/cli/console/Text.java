package org.polytron.cli.console;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Text for people, the same in every locale. */
public final class Text {
  private Text() {}

  public static String decimal(double value, int places) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).toPlainString()
        : Double.toString(value);
  }

  /** A share from 0 to 1, as in {@code 96.51%}. */
  public static String percent(double share) {
    return decimal(100 * share, 2) + "%";
  }

  /** One word as a POSIX shell would read it back. */
  public static String shellWord(String word) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (!Character.isLetterOrDigit(c) && "_-+=,./:".indexOf(c) < 0) {
        return "'" + word.replace("'", "'\\''") + "'";
      }
    }
    return word.isEmpty() ? "''" : word;
  }

  /** The first few names in quotes, and how many follow. */
  public static String some(List<String> names) {
    int shown = Math.min(names.size(), 10);
    String more = shown < names.size() ? " and " + (names.size() - shown) + " more" : "";
    return "'" + String.join("', '", names.subList(0, shown)) + "'" + more;
  }

  /** Lines of aligned columns: the first to the left and the others to the right. */
  public static String table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int c = 0; c < widths.length; c++) {
        widths[c] = Math.max(widths[c], row.get(c).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int c = 0; c < widths.length; c++) {
        String padding = " ".repeat(widths[c] - row.get(c).length());
        cells.add(c == 0 ? row.get(c) + padding : padding + row.get(c));
      }
      text.append(String.join("  ", cells)).append('\n');
    }
    return text.toString();
  }

  /** A line that gives one fact under its name. */
  public static String fact(String name, Object value) {
    return name + " ".repeat(Math.max(2, 31 - name.length())) + value;
  }
}
