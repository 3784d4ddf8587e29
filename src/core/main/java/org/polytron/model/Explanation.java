package org.polytron.model;

import java.util.List;

/** A row's predicted label, its probability, and the reasons for or against it, strongest first. */
public record Explanation(String label, float probability, List<Reason> reasons) {
  /**
   * One column's or one word's part in a prediction.
   *
   * @param word in a column of text; else empty
   * @param effect what it adds to the label's log odds, beside a cell that is average in the
   *     training data, or beside a text without the word
   */
  public record Reason(String column, String word, float effect) {}

  /** Copies the list. */
  public Explanation {
    reasons = List.copyOf(reasons);
  }
}
