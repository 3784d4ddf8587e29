package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import org.polytron.data.Dataset;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.Input;

/** Picks the label column of a table when the user has not, or refuses to if two are as likely. */
final class LabelChoice {
  static final String ASK = "; name the label column with --label";

  /** The columns that it takes to show a usual range. */
  private static final int WIDE = 6;

  private final Input input;
  private final TableHead head;
  private final List<Integer> candidates;

  /** A choice among the columns that have no other use. */
  LabelChoice(Input input, TableHead head, List<Integer> candidates) {
    this.input = input;
    this.head = head;
    this.candidates = List.copyOf(candidates);
  }

  static boolean isLabelName(String name) {
    return name.equalsIgnoreCase("label")
        || name.equalsIgnoreCase("class")
        || name.equalsIgnoreCase("target");
  }

  /** The column that is named as a label, or -1. */
  int byName() {
    int found = -1;
    for (int column : candidates) {
      if (!head.header.isEmpty() && isLabelName(head.header.get(column))) {
        if (found >= 0) {
          throw either(found, column);
        }
        found = column;
      }
    }
    return found;
  }

  /** The last column, or a first that is the only text. */
  int byPlace() {
    int first = candidates.get(0);
    int last = candidates.get(candidates.size() - 1);
    List<Integer> texts = new ArrayList<>();
    for (int column : candidates) {
      if (sample(column).isText()) {
        texts.add(column);
      }
    }
    boolean namesRows =
        sample(first).filled.size() >= ColumnSample.ENOUGH && sample(first).isAllDifferent();
    if (texts.equals(List.of(first)) && !namesRows) {
      return first;
    }
    if (sample(last).isNumeric() && !sample(last).isDiscrete() && !fewFractions(sample(last))) {
      throw input.fault(
          0, head.describe(last) + " is the last, but holds measurements, not classes" + ASK);
    }
    if (head.header.isEmpty() && firstIsAsLikely(first, last, texts)) {
      throw either(first, last);
    }
    return last;
  }

  /** Grades such as 1.5 may be classes. */
  private static boolean fewFractions(ColumnSample sample) {
    return !sample.isDominated()
        && sample.distinct() <= Math.min(ColumnSample.FEW / 2, sample.filled.size() / 4);
  }

  /** Whether the first column looks like classes as much as the last, and more than the others. */
  private boolean firstIsAsLikely(int first, int last, List<Integer> texts) {
    if (candidates.size() < 3
        || sample(first).filled.size() < ColumnSample.ENOUGH
        || sample(first).distinct() < 2
        || !sample(first).looksLikeClasses()) {
      return false;
    }
    if (!texts.isEmpty()) {
      return texts.equals(List.of(first, last));
    }
    boolean otherClasses = false;
    double lowest = Double.POSITIVE_INFINITY;
    double highest = Double.NEGATIVE_INFINITY;
    for (int column : candidates.subList(1, candidates.size() - 1)) {
      otherClasses |= sample(column).looksLikeClasses();
      lowest = Math.min(lowest, sample(column).largest(1));
      highest = Math.max(highest, sample(column).largest(1));
    }
    // Among columns of small whole numbers, the label is the one with a range of its own.
    double firstTop = sample(first).largest(1);
    double lastTop = sample(last).largest(1);
    return !otherClasses
        || (candidates.size() >= WIDE
            && (firstTop < lowest || firstTop > highest)
            && lastTop >= lowest
            && lastTop <= highest);
  }

  /**
   * Refuses a last column, taken for its place, that the whole file shows to be no likelier than
   * the first. The head cannot show this, since a file may be sorted by class.
   */
  void confirm(int label, Dataset data) {
    int classes = data.labels().size();
    if (data.rows() >= ColumnSample.ENOUGH && classes > data.rows() / 2) {
      throw input.fault(
          0,
          head.describe(label)
              + " has "
              + classes
              + " values in "
              + data.rows()
              + " rows, like an id or a measurement"
              + ASK);
    }
    if (hasRival(label)) {
      long largest = 0;
      for (long count : data.classCounts()) {
        largest = Math.max(largest, count);
      }
      if (10 * largest >= 9 * data.rows() || classes > 2 * ColumnSample.FEW) {
        throw either(candidates.get(0), label);
      }
    }
  }

  /** The same from the head alone, for data that is streamed. */
  void confirm(int label) {
    ColumnSample first = sample(candidates.get(0));
    if (hasRival(label) && sample(label).isDominated() && !first.isDominated()) {
      throw either(candidates.get(0), label);
    }
  }

  private boolean hasRival(int label) {
    ColumnSample first = sample(candidates.get(0));
    return label != candidates.get(0)
        && sample(label).isNumeric()
        && first.isNumeric()
        && first.filled.size() >= ColumnSample.ENOUGH / 2
        && first.isDiscrete()
        && first.distinct() <= ColumnSample.FEW
        && !first.isAllDifferent();
  }

  private ColumnSample sample(int column) {
    return head.columns.get(column);
  }

  private MalformedFileException either(int one, int other) {
    return input.fault(
        0, "the label may be " + head.describe(one) + " or " + head.describe(other) + ASK);
  }
}
