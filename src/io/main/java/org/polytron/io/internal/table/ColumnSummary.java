package org.polytron.io.internal.table;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.math.Seeds;

/**
 * What a column's cells are like. Their order and their format change nothing, except which rare
 * values {@link Commonest} keeps of very many.
 */
public final class ColumnSummary {
  /** With fewer cells than this, a pattern may be chance. */
  public static final int ENOUGH = 20;

  /** The most values of a column that looks like classes. */
  public static final int FEW = 32;

  /** So few numbers beside words are the steps of a scale, as in 2, 4 and more. */
  private static final int STEPS = 12;

  /** Different values are counted by their smallest hashes: exactly up to here, then closely. */
  private static final int HASHES = 4096;

  /** So many of the lowest whole numbers show how they are spaced. */
  private static final int LOWEST = 1024;

  public final DecimalSigns signs = new DecimalSigns();

  /** The marks of missing cells that stood in quotes and may be names, and those that did not. */
  public final Set<String> quotedMarks = new TreeSet<>();

  public final Set<String> bareMarks = new TreeSet<>();

  /** The cells that are no marks; numbers among them only if their spellings were looked at. */
  public final Commonest values = new Commonest();

  /** The cells that are numbers, those of them that are not whole, and those that were text. */
  public long numbers;

  public long fractions;
  public long numerals;

  /** The cells that are neither numbers nor missing. */
  public long words;

  public double min = Double.POSITIVE_INFINITY;
  public double max = Double.NEGATIVE_INFINITY;

  private final List<String> marks;
  private final boolean spellsNumbers;
  private final Smallest numberHashes = new Smallest(HASHES, true);
  private final Smallest wordHashes = new Smallest(HASHES, true);
  private final Smallest lowest = new Smallest(LOWEST, false);
  private Object word = "";

  public ColumnSummary(List<String> marks, boolean spellsNumbers) {
    this.marks = marks;
    this.spellsNumbers = spellsNumbers;
  }

  /** A hash of text that is wide enough to tell any file's cells apart. */
  public static long hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  /** Counts some equal {@link Cells}. {@code quoted} says that a mark of letters is a name. */
  public void add(Object cell, boolean quoted, long count) {
    if (cell instanceof String text && (text.isEmpty() || marks.contains(text))) {
      (quoted && CellDecoder.mayBeName(text) ? quotedMarks : bareMarks).add(text);
      return;
    }
    int readings = cell instanceof String text ? Notation.readings(text) : 0;
    if (cell instanceof Double number) {
      add(number, count);
      signs.addTyped(number, count);
    } else if (readings != 0) {
      add(Notation.value((String) cell), count);
      signs.add((String) cell, readings, count);
      numerals += count;
    } else if (!(cell instanceof String text && Notation.isMissingNumber(text))) {
      words += count;
      word = cell;
      wordHashes.add(mixed(cell instanceof String text ? hash(text) : cell.hashCode()));
    }
    if (spellsNumbers || (readings == 0 && !(cell instanceof Double))) {
      values.add(cell instanceof Double ? Cells.spell(cell) : cell, count);
    }
  }

  void add(double number, long count) {
    numbers += count;
    fractions += number == Math.rint(number) ? 0 : count;
    min = Math.min(min, number);
    max = Math.max(max, number);
    numberHashes.add(mixed(Double.doubleToLongBits(number + 0.0)));
    for (int copy = 0; copy < Math.min(2, count) && fractions == 0; copy++) {
      lowest.add((long) number);
    }
  }

  /** Adds the summary of other rows of the column. */
  void add(ColumnSummary other) {
    signs.add(other.signs);
    quotedMarks.addAll(other.quotedMarks);
    bareMarks.addAll(other.bareMarks);
    values.add(other.values);
    numbers += other.numbers;
    fractions += other.fractions;
    numerals += other.numerals;
    words += other.words;
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
    numberHashes.add(other.numberHashes);
    wordHashes.add(other.wordHashes);
    lowest.add(other.lowest);
    word = other.words > 0 ? other.word : word;
  }

  private static long mixed(long value) {
    return Seeds.derive(0, value) >>> 1;
  }

  private static long count(Smallest hashes) {
    return hashes.size() < HASHES
        ? hashes.size()
        : Math.max(HASHES, (long) ((HASHES - 1) * 0x1p63 / hashes.get(HASHES - 1)));
  }

  public long filled() {
    return numbers + words;
  }

  public long distinct() {
    return Math.min(filled(), count(numberHashes) + count(wordHashes));
  }

  /** The one word that recurs among numbers, and so marks a missing cell; or null. */
  public @Nullable String ownMark() {
    if (words < 2
        || count(wordHashes) > 1
        || count(numberHashes) < 2
        || !(word instanceof String mark)) {
      return null;
    }
    boolean sign = mark.codePoints().noneMatch(Character::isLetterOrDigit);
    return sign || count(numberHashes) > STEPS ? mark : null;
  }

  /**
   * Whether the words set the column's tone. Among many different numbers, or if none recurs, they
   * do not, unless they are many and various, as among codes.
   */
  public boolean isText() {
    if (words == 0 || numbers == 0) {
      return words > 0;
    }
    if (count(wordHashes) > FEW && 10 * words >= filled()) {
      return true;
    }
    return ownMark() == null
        && count(numberHashes) <= Math.max(STEPS, count(wordHashes))
        && (numbers <= words || count(wordHashes) < words);
  }

  public boolean isNumeric() {
    return numbers > 0 && !isText();
  }

  /** Whether it holds names or whole numbers, as labels and ids do. */
  public boolean isDiscrete() {
    return isText() || (numbers > 0 && fractions == 0);
  }

  /** Whether one number is written in two ways, as the codes 250.1 and 250.10 are. */
  public boolean hasTwins() {
    return words == 0 && numberHashes.size() < Math.min(HASHES, values.size());
  }

  /** An id may repeat a little, as when one patient is measured twice. */
  public boolean hardlyRepeats() {
    return 10 * distinct() >= 9 * filled();
  }

  /** Whether it has more values than half of many cells. */
  public boolean isMostlyUnique() {
    return filled() >= ENOUGH && distinct() > filled() / 2;
  }

  /** Whether it has too many values to be taken for a few classes. */
  public boolean isVarious() {
    return distinct() > Math.min(FEW, filled() / 2);
  }

  public boolean looksLikeClasses() {
    return isDiscrete() && !isVarious();
  }

  /** Whether its cells are whole numbers that all differ, which holds for any part if for all. */
  public boolean mayNumberRows() {
    for (int i = 1; i < lowest.size(); i++) {
      if (lowest.get(i) == lowest.get(i - 1)) {
        return false;
      }
    }
    return words == 0 && fractions == 0 && hardlyRepeats();
  }

  /** Whether those are about evenly spaced too: two gaps in three are close to the usual one. */
  public boolean numbersRows() {
    if (numbers < ENOUGH || !mayNumberRows()) {
      return false;
    }
    long[] gaps = new long[lowest.size() - 1];
    Arrays.setAll(gaps, i -> lowest.get(i + 1) - lowest.get(i));
    Arrays.sort(gaps);
    double usual = (double) gaps[gaps.length / 2];
    int close = 0;
    for (long gap : gaps) {
      close += Math.abs((double) gap - usual) <= 1 + usual / 4 ? 1 : 0;
    }
    return usual > 0 && 3 * close >= 2 * gaps.length;
  }
}
