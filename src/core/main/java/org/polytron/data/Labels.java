package org.polytron.data;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Numbers class labels in the order that they are met. Spellings of one whole number ({@code +1},
 * {@code 1}, {@code 1.0}, {@code 1e0}) are one class, under the first; all other text stays apart.
 */
public final class Labels {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][+-]?\\d{1,2})?");

  /** A leading zero marks a code, such as 007, which is not the number 7. */
  private static final Pattern CODE = Pattern.compile("0\\d+");

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> bySpelling = new HashMap<>();

  /** Starts with the given labels as classes 0, 1 and so on, if they are all different. */
  public Labels(List<String> known) {
    known.forEach(this::add);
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
    return bySpelling.getOrDefault(key(label), -1);
  }

  /** Each class's first spelling. */
  public List<String> names() {
    return List.copyOf(names);
  }

  /** The names by value if all are numbers, and by their characters otherwise. */
  List<String> sortedNames() {
    Comparator<String> order = Comparator.naturalOrder();
    if (names.stream().allMatch(name -> NUMBER.matcher(name).matches())) {
      order = Comparator.<String, BigDecimal>comparing(BigDecimal::new).thenComparing(order);
    }
    return names.stream().sorted(order).toList();
  }

  private static String key(String label) {
    if (!NUMBER.matcher(label).matches() || CODE.matcher(label).matches()) {
      return label;
    }
    BigDecimal value = new BigDecimal(label).stripTrailingZeros();
    return value.scale() <= 0 ? value.toPlainString() : label;
  }
}
