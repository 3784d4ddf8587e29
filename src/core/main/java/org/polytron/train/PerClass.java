package org.polytron.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Labels;

/**
 * A number for each class, written as {@code 6}, {@code a=2,b=8} or {@code 6,a=2}. A backslash goes
 * before a comma or a backslash in a label.
 *
 * @param others the number for the classes that are not named, or NaN
 */
record PerClass(double others, Map<String, Double> named) {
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

  static String format(Map<String, ? extends Number> byLabel) {
    List<String> items = new ArrayList<>();
    new TreeMap<>(byLabel)
        .forEach(
            (label, value) ->
                items.add(label.replace("\\", "\\\\").replace(",", "\\,") + "=" + value));
    return String.join(",", items);
  }

  List<Double> values() {
    List<Double> values = new ArrayList<>(named.values());
    if (!Double.isNaN(others)) {
      values.add(others);
    }
    return values;
  }

  double most() {
    return Collections.max(values());
  }

  /** The number for each of the labels; {@code fallback} where none is given. */
  double[] resolve(Setting setting, List<String> labels, double fallback) {
    double[] values = new double[labels.size()];
    Arrays.fill(values, Double.isNaN(others) ? fallback : others);
    Labels classes = new Labels(labels);
    for (Map.Entry<String, Double> entry : named.entrySet()) {
      int k = classes.indexOf(entry.getKey());
      if (k < 0) {
        throw new InvalidDataException(
            setting.flag() + ": the data has no label '" + entry.getKey() + "'");
      }
      values[k] = entry.getValue();
    }
    return values;
  }
}
