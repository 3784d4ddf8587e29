package org.polytron.internal.rows;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;

/**
 * Numbers class labels in the order that they are met. Spellings of one whole number ({@code +1},
 * {@code 1}, {@code 1.0}, {@code 1e0}) are one class, under the first; all other text stays apart.
 */
public final class Labels {
  private static final int MAX_NUMBER_LENGTH = 80;

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> bySpelling = new HashMap<>();

  /** Starts with the given labels as classes 0, 1 and so on, if they are all different. */
  public Labels(List<String> known) {
    for (String label : known) {
      add(label);
    }
  }

  /** The label's class, which is a new one if the label has not been met. */
  public int add(String label) {
    Integer known = bySpelling.get(label);
    if (known != null) {
      return known;
    }
    String key = key(label);
    known = bySpelling.get(key);
    if (known == null) {
      if (names.size() == Limits.MAX_CLASSES) {
        throw new InvalidDataException(
            "more than "
                + Limits.MAX_CLASSES
                + " different labels, which is the limit; is the label an id or a measurement?");
      }
      known = names.size();
      names.add(label);
      bySpelling.put(key, known);
    }
    bySpelling.put(label, known);
    return known;
  }

  /** The label's class, or -1. */
  public int indexOf(String label) {
    Integer known = bySpelling.get(label);
    return known != null ? known : bySpelling.getOrDefault(key(label), -1);
  }

  /** The number of classes. */
  public int size() {
    return names.size();
  }

  String name(int index) {
    return names.get(index);
  }

  /** Each class's first spelling. */
  public List<String> names() {
    return List.copyOf(names);
  }

  /** The names by value if all are numbers, and by their characters otherwise. */
  public List<String> sortedNames() {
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

  private static String key(String label) {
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
