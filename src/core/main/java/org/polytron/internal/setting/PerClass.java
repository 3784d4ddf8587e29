package org.polytron.internal.setting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.math.Maths;
import org.polytron.internal.rows.Labels;
import org.polytron.model.Method;

/**
 * A number for each class, written as {@code 6}, {@code a=2,b=8} or {@code 6,a=2}. A backslash goes
 * before a comma or a backslash in a label.
 *
 * @param others the number for the classes that are not named, or NaN
 */
public record PerClass(double others, Map<String, Double> named) {
  /** Stands for the class weights that give every class the same total. */
  public static final PerClass BALANCED = of(Double.NaN);

  public static PerClass of(double each) {
    return new PerClass(each, Map.of());
  }

  public static PerClass of(Map<String, ? extends Number> byLabel) {
    Map<String, Double> named = new TreeMap<>();
    byLabel.forEach((label, value) -> named.put(label, value.doubleValue()));
    return new PerClass(Double.NaN, named);
  }

  static PerClass parse(String text) {
    double others = Double.NaN;
    Map<String, Double> named = new TreeMap<>();
    StringBuilder item = new StringBuilder();
    for (int i = 0; i <= text.length(); i++) {
      char next = i < text.length() ? text.charAt(i) : ',';
      if (next != ',') {
        item.append(next == '\\' && i + 1 < text.length() ? text.charAt(++i) : next);
        continue;
      }
      int equals = item.lastIndexOf("=");
      double value = Double.parseDouble(item.substring(equals + 1));
      if (!Double.isFinite(value)) {
        throw new NumberFormatException(text);
      } else if (equals < 0) {
        others = value;
      } else {
        named.put(item.substring(0, equals), value);
      }
      item.setLength(0);
    }
    return new PerClass(others, named);
  }

  @Override
  public String toString() {
    List<String> items = new ArrayList<>();
    if (!Double.isNaN(others)) {
      items.add(Maths.plain(others));
    }
    named.forEach((label, value) ->
        items.add(label.replace("\\", "\\\\").replace(",", "\\,") + "=" + Maths.plain(value)));
    return items.isEmpty() ? "balanced" : String.join(",", items);
  }

  /** Whether every number passes. Only {@link #BALANCED} itself may have none. */
  @SuppressWarnings("ReferenceEquality")
  boolean allMatch(Predicate<Double> test) {
    return values().isEmpty() ? this == BALANCED : values().stream().allMatch(test);
  }

  private List<Double> values() {
    List<Double> values = new ArrayList<>(named.values());
    if (!Double.isNaN(others)) {
      values.add(others);
    }
    return values;
  }

  public double most() {
    return Collections.max(values());
  }

  /** The number for each of the labels; the paper's where none is given. */
  public double[] resolve(Setting<PerClass> setting, List<String> labels) {
    double[] values = new double[labels.size()];
    Arrays.fill(values, Double.isNaN(others) ? setting.paper(Method.CCE).others : others);
    Labels classes = new Labels(labels);
    for (Map.Entry<String, Double> entry : named.entrySet()) {
      int k = classes.indexOf(entry.getKey());
      if (k < 0) {
        throw new InvalidDataException(
            setting.name() + ": the data has no label '" + entry.getKey() + "'");
      }
      values[k] = entry.getValue();
    }
    return values;
  }
}
