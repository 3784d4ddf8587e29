package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;

/** What a column's cells are like. Nothing here depends on their order. */
final class Tally {

  /** With fewer cells than this, a pattern may be chance. */
  static final int ENOUGH = 20;

  /** The most values of a column that looks like classes. */
  static final int FEW = 32;

  /** So few numbers beside words are the steps of a scale, as in 2, 4 and more. */
  private static final int STEPS = 12;

  final DecimalSigns signs = new DecimalSigns();
  long numbers;
  long words;
  long fractions;
  double min = Double.POSITIVE_INFINITY;
  double max = Double.NEGATIVE_INFINITY;

  /** The marks of missing cells that stood in quotes and may be names, and those that did not. */
  final List<String> quotedMarks = new ArrayList<>();

  final List<String> bareMarks = new ArrayList<>();

  private final List<String> marks;
  private final boolean spellsNumbers;
  private final Distinct distinctNumbers = new Distinct();
  private final Distinct distinctWords = new Distinct();
  private @Nullable Commonest spellings;
  private String word = "";

  /** A tally that keeps how its numbers are written only if they may become categories. */
  Tally(List<String> marks, boolean spellsNumbers) {
    this.marks = marks;
    this.spellsNumbers = spellsNumbers;
  }

  /** Counts some equal cells. {@code quoted} says that a mark of letters is a name. */
  void add(String cell, boolean quoted, long count) {
    boolean mark = cell.isEmpty() || marks.contains(cell);
    List<String> seen = quoted && CellDecoder.mayBeName(cell) ? quotedMarks : bareMarks;
    if (mark && !seen.contains(cell)) {
      seen.add(cell);
    }
    boolean missing = mark || Notation.isMissingNumber(cell);
    int readings = missing ? 0 : Notation.readings(cell);
    if (readings != 0) {
      add(Notation.value(cell), count);
      signs.add(cell, readings, count);
    } else if (!missing) {
      words += count;
      word = cell;
      distinctWords.add(Distinct.hash(cell));
    }
    if (!mark && (readings == 0 || spellsNumbers)) {
      spellings().add(cell, count);
    }
  }

  void add(double[] plain, int count) {
    for (int i = 0; i < count; i++) {
      add(plain[i], 1);
    }
  }

  private void add(double number, long count) {
    numbers += count;
    fractions += number == Math.rint(number) ? 0 : count;
    min = Math.min(min, number);
    max = Math.max(max, number);
    distinctNumbers.add(Double.doubleToLongBits(number + 0.0));
  }

  /** The cells that are no marks. */
  Commonest spellings() {
    spellings = spellings == null ? new Commonest() : spellings;
    return spellings;
  }

  /**
   * Keeps memory bounded. It is called between chunks, so no thread's timing decides what stays.
   */
  void trim() {
    if (spellings != null) {
      spellings.trim(2);
    }
  }

  long count(String cell) {
    return spellings == null ? 0 : spellings.count(cell);
  }

  long filled() {
    return numbers + words;
  }

  long distinct() {
    return Math.min(filled(), distinctNumbers.count() + distinctWords.count());
  }

  /** The one word that recurs among numbers, and so marks a missing cell; or null. */
  @Nullable String ownMark() {
    if (words < 2 || distinctWords.count() > 1 || distinctNumbers.count() < 2) {
      return null;
    }
    boolean sign = word.codePoints().noneMatch(Character::isLetterOrDigit);
    return sign || distinctNumbers.count() > STEPS ? word : null;
  }

  /**
   * Whether the words are categories. Among many different numbers, or if none recurs, they are
   * slips, unless they are many and various, as among codes.
   */
  boolean isText() {
    if (words == 0 || numbers == 0) {
      return words > 0;
    }
    if (distinctWords.count() > FEW && 10 * words >= filled()) {
      return true;
    }
    return ownMark() == null
        && distinctNumbers.count() <= Math.max(STEPS, distinctWords.count())
        && (numbers <= words || distinctWords.count() < words);
  }

  boolean isNumeric() {
    return numbers > 0 && !isText();
  }

  /** Whether it holds names or whole numbers, as labels and ids do. */
  boolean isDiscrete() {
    return isText() || (numbers > 0 && fractions == 0);
  }

  /** An id may repeat a little, as when one patient is measured twice. */
  boolean hardlyRepeats() {
    return 10 * distinct() >= 9 * filled();
  }

  /** Whether it has more values than half of many cells. */
  boolean isMostlyUnique() {
    return filled() >= ENOUGH && distinct() > filled() / 2;
  }

  boolean looksLikeClasses() {
    return isDiscrete() && distinct() <= Math.min(FEW, filled() / 2);
  }

  /** Whether nine cells in ten are the same, in a tally that spells its numbers. */
  boolean isDominated() {
    for (String cell : spellings().texts()) {
      if (10 * count(cell) >= 9 * filled()) {
        return true;
      }
    }
    return false;
  }

  /** Whether it numbers the rows: its cells are a run of whole numbers, in any order. */
  boolean isCounter() {
    return numbers >= ENOUGH
        && words == 0
        && fractions == 0
        && max - min + 1 == numbers
        && hardlyRepeats();
  }
}
