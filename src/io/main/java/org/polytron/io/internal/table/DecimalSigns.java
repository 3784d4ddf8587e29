package org.polytron.io.internal.table;

import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;

/** What some cells show of their table's decimal mark. */
public final class DecimalSigns {
  /** The cells that can only have a decimal point, and those that can only have a comma. */
  private long points;

  private long commas;

  /** Whether a cell like 1.234 has been met, and one like 1,234. */
  private boolean likelyPoint;

  private boolean likelyComma;

  public void add(String cell, int readings, long count) {
    points += readings == Notation.WITH_POINT ? count : 0;
    commas += readings == Notation.WITH_COMMA ? count : 0;
    likelyPoint |= cell.indexOf('.') >= 0;
    likelyComma |= cell.indexOf(',') >= 0;
  }

  /** A typed number with a fraction has the point that any file of its table would show. */
  void addTyped(double number, long count) {
    points += number == Math.rint(number) ? 0 : count;
  }

  public void add(DecimalSigns other) {
    points += other.points;
    commas += other.commas;
    likelyPoint |= other.likelyPoint;
    likelyComma |= other.likelyComma;
  }

  public boolean shows(char mark) {
    return (mark == ',' ? commas : points) > 0;
  }

  /** The mark that most cells show; null if none shows any. */
  public @Nullable Character shown() {
    return points + commas == 0 ? null : Character.valueOf(commas > points ? ',' : '.');
  }

  /** The same, but 1.234 alone is taken to have a decimal point, except between semicolons. */
  public @Nullable Character likeliest(int delimiter) {
    boolean point = points + commas == 0 && likelyPoint && !likelyComma && delimiter != ';';
    return point ? Character.valueOf('.') : shown();
  }
}
