package org.polytron.internal.rows;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of classes, and the rules by which a label finds its class. One class has the spellings of
 * one whole number ({@code +1}, {@code 1}, {@code 1.0}), a label with and without a last period,
 * and true, false, yes or no in any letter case. Failing those, a label finds the one class that
 * differs from it only in letter case or width, unless it is a single letter.
 */
public final class Labels {
  private static final int MAX_NUMBER_LENGTH = 80;
  private static final List<String> TRUTHS = List.of("true", "false", "yes", "no");

  private final List<String> names = new ArrayList<>();

  /** The class under each kind of key, from strict to loose; -1 if several share the key. */
  private final Map<String, Integer> byValue = new HashMap<>();

  private final Map<String, Integer> byKey = new HashMap<>();
  private final Map<String, Integer> byCaselessKey = new HashMap<>();

  /** Takes the labels as classes 0, 1 and so on. Only spellings of one number count as repeats. */
  public Labels(List<String> known) {
    for (String label : known) {
      if (byValue.putIfAbsent(value(label), names.size()) == null) {
        Limits.checkClasses(names.size() + 1);
        enter(byKey, key(label));
        enter(byCaselessKey, caselessKey(label));
        names.add(label);
      }
    }
  }

  private void enter(Map<String, Integer> classes, String key) {
    classes.put(key, classes.containsKey(key) ? -1 : names.size());
  }

  /** The label's class, or -1. */
  public int indexOf(String label) {
    Integer found = byValue.get(value(label));
    found = found != null ? found : byKey.get(key(label));
    return found != null ? found : byCaselessKey.getOrDefault(caselessKey(label), -1);
  }

  /** The number of classes. */
  public int size() {
    return names.size();
  }

  public List<String> names() {
    return List.copyOf(names);
  }

  /** What the spellings of one class have in common. */
  public static String key(String label) {
    boolean period = label.length() > 1 && label.endsWith(".");
    String bare = period ? label.substring(0, label.length() - 1) : label;
    for (String truth : TRUTHS) {
      if (truth.equalsIgnoreCase(bare)) {
        return truth;
      }
    }
    return value(bare);
  }

  /** What labels have in common that differ at most in letter case and width as well. */
  public static String caselessKey(String label) {
    String key = key(label);
    if (key.codePointCount(0, key.length()) < 2) {
      return key;
    }
    StringBuilder narrow = new StringBuilder(key);
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      narrow.setCharAt(i, c >= '！' && c <= '～' ? (char) (c - '！' + '!') : c);
    }
    return narrow.toString().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** Names by value if all are numbers, and by their characters otherwise. */
  static List<String> sorted(Collection<String> names) {
    List<String> sorted = new ArrayList<>(names);
    sorted.sort(null);
    List<Numbered> numbers = new ArrayList<>();
    for (String name : sorted) {
      BigDecimal value = number(name);
      if (value == null) {
        return List.copyOf(sorted);
      }
      numbers.add(new Numbered(name, value));
    }
    numbers.sort(null);
    sorted.clear();
    for (Numbered number : numbers) {
      sorted.add(number.name());
    }
    return List.copyOf(sorted);
  }

  private record Numbered(String name, BigDecimal value) implements Comparable<Numbered> {
    @Override
    public int compareTo(Numbered other) {
      return value.compareTo(other.value);
    }
  }

  private static String value(String label) {
    // Digits alone are a whole number's plain spelling, or a code such as 007, which is not 7.
    BigDecimal value = skipDigits(label, 0) == label.length() ? null : number(label);
    if (value == null) {
      return label;
    }
    value = value.stripTrailingZeros();
    return value.scale() <= 0 ? value.toPlainString() : label;
  }

  /** The value of a decimal number whose exponent has at most two digits, or else null. */
  private static @Nullable BigDecimal number(String label) {
    int start = skipSign(label, 0);
    int end = skipDigits(label, start);
    int digits = end - start;
    if (label.startsWith(".", end)) {
      end = skipDigits(label, end + 1);
      digits = end - start - 1;
    }
    if (label.startsWith("e", end) || label.startsWith("E", end)) {
      int exponent = skipSign(label, end + 1);
      end = skipDigits(label, exponent);
      if (end == exponent || end > exponent + 2) {
        return null;
      }
    }
    return digits > 0 && end == label.length() && end <= MAX_NUMBER_LENGTH
        ? new BigDecimal(label)
        : null;
  }

  private static int skipSign(String text, int at) {
    return text.startsWith("+", at) || text.startsWith("-", at) ? at + 1 : at;
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
