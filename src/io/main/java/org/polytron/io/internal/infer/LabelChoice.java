package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Survey;

/** Picks the label column of a table when the user has not, or refuses to if two are as likely. */
public final class LabelChoice {
  public static final String ASK = "; name the label column with --label";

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

  private final Inquiry inquiry;
  private final Survey survey;
  private final List<Integer> candidates;
  private final int first;
  private final int last;

  /** A choice among the columns that have no other use. */
  LabelChoice(Inquiry inquiry, List<Integer> candidates) {
    this.inquiry = inquiry;
    this.survey = inquiry.survey;
    this.candidates = List.copyOf(candidates);
    this.first = candidates.get(0);
    this.last = candidates.getLast();
  }

  /** Whether a name is label, class or target, in any letter case and between any signs. */
  public static boolean isLabelName(String name) {
    String bare = Text.strip(name, c -> !Character.isLetterOrDigit(c));
    return bare.equalsIgnoreCase("label")
        || bare.equalsIgnoreCase("class")
        || bare.equalsIgnoreCase("target");
  }

  /** The column that is named as a label, or -1. */
  static int byName(Heading heading, List<Integer> candidates) {
    int found = -1;
    for (int column : candidates) {
      if (isLabelName(heading.fields().get(column).name())) {
        if (found >= 0) {
          throw either(heading, found, column);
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
      if (survey.best(column).isText()) {
        texts.add(column);
      }
    }
    ColumnSummary front =
        survey.first(first).fractions > 0 ? survey.best(first) : inquiry.ask(first, Look.NUMBERS);
    if (texts.equals(List.of(first))
        && !(survey.isWhole() && front.isMostlyUnique())
        && !holdsDates(front)) {
      return first;
    }
    ColumnSummary back = inquiry.ask(last, Look.SPELLINGS);
    if (back.values.size() == 0 && back.quotedMarks.isEmpty()) {
      throw unlike("is empty");
    }
    if (holdsDates(back)) {
      throw unlike(
          "holds dates or times, such as "
              + Text.quote(Collections.min(back.values.spelt().keySet())));
    }
    // Grades such as 1.5 may be classes.
    if (back.isNumeric()
        && !back.isDiscrete()
        && (isDominated(back)
            || back.distinct() > Math.min(ColumnSummary.FEW / 2, back.filled() / 4))) {
      throw unlike("holds measurements, not classes");
    }
    if (survey.isWhole() && back.isMostlyUnique()) {
      throw unlike("has a different value in most rows, like an id or a measurement");
    }
    boolean rival =
        first != last
            && front.filled() >= ColumnSummary.ENOUGH / 2
            && front.distinct() > 1
            && front.looksLikeClasses();
    boolean odd =
        back.isNumeric() && (isDominated(back) || back.distinct() > 2 * ColumnSummary.FEW);
    if (rival && ((odd && front.isNumeric()) || isAsLikely(front, back, texts))) {
      throw either(survey.heading, first, last);
    }
    return last;
  }

  /** Whether nine cells in ten are the same. */
  private static boolean isDominated(ColumnSummary summary) {
    for (Object cell : summary.values.all()) {
      if (10 * summary.values.count(cell) >= 9 * summary.filled()) {
        return true;
      }
    }
    return false;
  }

  private static boolean holdsDates(ColumnSummary summary) {
    Set<String> cells = summary.values.spelt().keySet();
    for (String cell : cells) {
      if (cell.length() < 4 || cell.length() > 64) {
        return false;
      }
    }
    return !cells.isEmpty() && cells.stream().allMatch(Pattern.compile(DATE).asMatchPredicate());
  }

  /** With no header: whether the first column looks like classes more than those between do. */
  private boolean isAsLikely(ColumnSummary front, ColumnSummary back, List<Integer> texts) {
    if (survey.heading.named() || candidates.size() < 3 || front.filled() < ColumnSummary.ENOUGH) {
      return false;
    }
    if (!texts.isEmpty()) {
      return texts.equals(List.of(first, last));
    }
    boolean otherClasses = false;
    double lowest = Double.POSITIVE_INFINITY;
    double highest = Double.NEGATIVE_INFINITY;
    for (int column : candidates.subList(1, candidates.size() - 1)) {
      ColumnSummary between = survey.first(column);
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
    return survey.heading.fault(
        survey.heading.names().describe(last) + " is the last, but " + why + ASK);
  }

  private static MalformedFileException either(Heading heading, int one, int other) {
    return heading.fault(
        "the label may be "
            + heading.names().describe(one)
            + " or "
            + heading.names().describe(other)
            + ASK);
  }
}
