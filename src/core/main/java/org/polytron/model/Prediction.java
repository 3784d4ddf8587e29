package org.polytron.model;

import java.util.List;
import java.util.Map;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.text.Text;

/**
 * A model's answer for a row of named cells, with what was amiss in the row.
 *
 * @param probabilities each class's, in the model's order; empty for a method that has none
 * @param absent the model's columns that the row lacked, each of which counted as a missing cell
 * @param unseen the cells that are none of their column's categories, by column
 */
public record Prediction(
    String label,
    Map<String, Double> probabilities,
    List<String> absent,
    Map<String, String> unseen) {
  /** The probability of the predicted label. */
  public double probability() {
    return probability(label);
  }

  /** The probability of a class, by any spelling that a data file may have for it. */
  public double probability(String name) {
    Double exact = probabilities.get(name);
    if (exact != null) {
      return exact;
    }
    List<String> names = List.copyOf(probabilities.keySet());
    int place = new Labels(names).indexOf(name);
    if (place < 0) {
      throw new InvalidDataException(
          names.isEmpty()
              ? "the model has no probabilities"
              : "expected one of " + Text.quoted(names) + ", found " + Text.quote(name));
    }
    return probability(names.get(place));
  }
}
