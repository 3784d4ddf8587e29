package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a column's first cells look like. */
public final class ColumnSample {
  /** With fewer cells than this, a pattern may be chance. */
  static final int ENOUGH = 20;

  /** The most values that a column of likely classes shows in a sample. */
  public static final int FEW = 32;

  /** The cells that are not missing. */
  final List<String> filled = new ArrayList<>();

  /** The cells that are numbers, and of those the ones that need a decimal point or comma. */
  int numbers;

  int points;
  int commas;

  void add(String cell) {
    if (!Notation.isMissingNumber(cell)) {
      int readings = Notation.readings(cell);
      filled.add(cell);
      numbers += readings != 0 ? 1 : 0;
      points += readings == Notation.WITH_POINT ? 1 : 0;
      commas += readings == Notation.WITH_COMMA ? 1 : 0;
    }
  }

  boolean isNumeric() {
    return 2 * numbers > filled.size();
  }

  boolean isText() {
    return !filled.isEmpty() && !isNumeric();
  }

  int wholeNumbers() {
    int count = 0;
    for (String cell : filled) {
      count += Notation.isWhole(cell) ? 1 : 0;
    }
    return count;
  }

  /** Whether it holds names or whole numbers, as labels and ids do. */
  boolean isDiscrete() {
    return isText() || (isNumeric() && wholeNumbers() == numbers);
  }

  int distinct() {
    return counts().size();
  }

  boolean isAllDifferent() {
    return distinct() == filled.size();
  }

  boolean looksLikeClasses() {
    return isDiscrete() && distinct() <= Math.min(FEW, filled.size() / 2);
  }

  /** Whether nine cells in ten are the same. */
  boolean isDominated() {
    for (int count : counts().values()) {
      if (10 * count >= 9 * filled.size()) {
        return true;
      }
    }
    return false;
  }

  /** Whether it numbers the rows. */
  boolean isCounter() {
    return filled.size() >= ENOUGH && counts(filled);
  }

  /** Whether each cell is one more than the one before. */
  static boolean counts(List<String> cells) {
    for (int i = 1; i < cells.size(); i++) {
      if (Notation.value(cells.get(i), '.') != Notation.value(cells.get(i - 1), '.') + 1) {
        return false;
      }
    }
    return true;
  }

  /** Whether a number lies outside the range of the column's own. */
  boolean excludes(double value) {
    return numbers > 0 && (value > largest(1) || -value > largest(-1));
  }

  /** The largest of its numbers times a sign. */
  double largest(int sign) {
    double largest = Double.NEGATIVE_INFINITY;
    for (String cell : filled) {
      double value = sign * Notation.value(cell, commas > points ? ',' : '.');
      largest = value > largest ? value : largest;
    }
    return largest;
  }

  private Map<String, Integer> counts() {
    Map<String, Integer> counts = new HashMap<>();
    for (String cell : filled) {
      counts.put(cell, counts.getOrDefault(cell, 0) + 1);
    }
    return counts;
  }
}
