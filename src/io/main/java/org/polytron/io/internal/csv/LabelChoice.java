package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.polytron.internal.cells.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.Input;

/** Picks the label column of a table when the user has not, or refuses to if two are as likely. */
final class LabelChoice {
  static final String ASK = "; name the label column with --label";

  /** The columns that it takes to show a usual range. */
  private static final int WIDE = 6;

  private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";

  /** A date or a time, in whatever order; it need not be a valid one. */
  private static final String DATE =
      "(?i)([a-z]+,? )?(\\d\\d?([-/.])\\d\\d?\\3(\\d\\d){1,2}|\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?"
          + "|(19|20)\\d\\d([-/][01]\\d|[01]\\d[0-3]\\d)|\\d\\d?:\\d\\d(:\\d\\d)?"
          + "|\\d\\d?\\.?[- ]"
          + MONTH
          + "(-\\d+)?|"
          + MONTH
          + "[- ]\\d+,?)([ T].*)?";

  private final Input input;
  private final Survey survey;
  private final List<Integer> candidates;
  private final int first;
  private final int last;

  /** A choice among the columns that have no other use. */
  LabelChoice(Input input, Survey survey, List<Integer> candidates) {
    this.input = input;
    this.survey = survey;
    this.candidates = List.copyOf(candidates);
    this.first = candidates.get(0);
    this.last = candidates.getLast();
  }

  static boolean isLabelName(String name) {
    return name.equalsIgnoreCase("label")
        || name.equalsIgnoreCase("class")
        || name.equalsIgnoreCase("target");
  }

  /** The column that is named as a label, or -1. */
  static int byName(Input input, TableHead head, List<Integer> candidates) {
    int found = -1;
    for (int column : candidates) {
      if (!head.header.isEmpty() && isLabelName(head.header.get(column))) {
        if (found >= 0) {
          throw either(input, head, found, column);
        }
        found = column;
      }
    }
    return found;
  }

  /** The last column, or a first that is the only text. */
  int byPlace() {
    List<Integer> texts = new ArrayList<>();
    for (int column : candidates) {
      if (survey.kind(column).isText()) {
        texts.add(column);
      }
    }
    Tally front = survey.sample(first).fractions > 0 ? survey.kind(first) : survey.numbers(first);
    if (texts.equals(List.of(first))
        && !(survey.isWhole() && front.isMostlyUnique())
        && !holdsDates(front)) {
      return first;
    }
    Tally back = survey.spellings(last);
    if (holdsDates(back)) {
      throw unlike(
          "holds dates or times, such as " + Text.quote(Collections.min(back.spellings().texts())));
    }
    // Grades such as 1.5 may be classes.
    if (back.isNumeric()
        && !back.isDiscrete()
        && (back.isDominated() || back.distinct() > Math.min(Tally.FEW / 2, back.filled() / 4))) {
      throw unlike("holds measurements, not classes");
    }
    if (survey.isWhole() && back.isMostlyUnique()) {
      throw unlike("has a different value in most rows, like an id or a measurement");
    }
    boolean rival =
        first != last
            && front.filled() >= Tally.ENOUGH / 2
            && front.distinct() > 1
            && front.looksLikeClasses();
    boolean odd = back.isNumeric() && (back.isDominated() || back.distinct() > 2 * Tally.FEW);
    if (rival && ((odd && front.isNumeric()) || isAsLikely(front, back, texts))) {
      throw either(input, survey.head, first, last);
    }
    return last;
  }

  private static boolean holdsDates(Tally tally) {
    Set<String> cells = tally.spellings().texts();
    for (String cell : cells) {
      if (cell.length() < 4 || cell.length() > 64) {
        return false;
      }
    }
    return !cells.isEmpty() && cells.stream().allMatch(Pattern.compile(DATE).asMatchPredicate());
  }

  /** With no header: whether the first column looks like classes more than those between do. */
  private boolean isAsLikely(Tally front, Tally back, List<Integer> texts) {
    if (!survey.head.header.isEmpty() || candidates.size() < 3 || front.filled() < Tally.ENOUGH) {
      return false;
    }
    if (!texts.isEmpty()) {
      return texts.equals(List.of(first, last));
    }
    boolean otherClasses = false;
    double lowest = Double.POSITIVE_INFINITY;
    double highest = Double.NEGATIVE_INFINITY;
    for (int column : candidates.subList(1, candidates.size() - 1)) {
      Tally between = survey.sample(column);
      otherClasses |= between.looksLikeClasses();
      lowest = Math.min(lowest, between.max);
      highest = Math.max(highest, between.max);
    }
    // Among columns of small whole numbers, the label is the one with a range of its own.
    return !otherClasses
        || (candidates.size() >= WIDE
            && (front.max < lowest || front.max > highest)
            && back.max >= lowest
            && back.max <= highest);
  }

  private MalformedFileException unlike(String why) {
    return input.fault(0, survey.head.names.describe(last) + " is the last, but " + why + ASK);
  }

  private static MalformedFileException either(Input input, TableHead head, int one, int other) {
    return input.fault(
        0,
        "the label may be " + head.names.describe(one) + " or " + head.names.describe(other) + ASK);
  }
}
