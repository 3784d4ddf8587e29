package org.polytron.internal.cells;

import java.util.Locale;
import org.polytron.data.Schema;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Text;

/**
 * A cell as a number and its unit, which is all that stands around the number, in lower case.
 *
 * @param number as it is written; empty if the cell has none, and is all unit
 */
public record Amount(String number, String unit) {
  private static final String BOUNDS = "<>~≤≥= ";

  /** A quick test that most words fail. */
  public static boolean mayHaveNumber(String text) {
    return !text.isEmpty() && !Character.isLetter(text.charAt(0));
  }

  /** Splits text after the number that it starts with, past any sign such as the one in >100. */
  public static Amount of(String text) {
    if (Notation.readings(text) != 0) {
      return new Amount(text, "");
    }
    int from = 0;
    while (from < text.length() && BOUNDS.indexOf(text.charAt(from)) >= 0) {
      from++;
    }
    int to = from;
    for (int at = from; at < text.length() && mayBelong(text.charAt(at), to == from); at++) {
      to = Text.isDigit(text.charAt(at)) ? at + 1 : to;
    }
    boolean found = to > from && Notation.readings(text.substring(from, to)) != 0;
    String rest = found ? text.substring(0, from).strip() + Text.tidy(text.substring(to)) : text;
    return new Amount(found ? text.substring(from, to) : "", rest.toLowerCase(Locale.ROOT));
  }

  private static boolean mayBelong(char c, boolean beforeDigits) {
    return Text.isDigit(c)
        || ".,' \u00a0\u202f".indexOf(c) >= 0
        || (beforeDigits
            && ("+-−".indexOf(c) >= 0 || Character.getType(c) == Character.CURRENCY_SYMBOL));
  }

  /** The number, and a flag for each unit if there are several. */
  record Reader(Schema.Amounts amounts, Notation notation) implements Reading {
    @Override
    public boolean fits(String cell) {
      return !of(cell).number.isEmpty();
    }

    @Override
    public void addMissing(int firstFeature, CellRow row) {
      row.add(firstFeature, Double.NaN);
    }

    /** A number in a unit that training never saw cannot be compared, and so is missing. */
    @Override
    public boolean add(Object cell, int firstFeature, CellRow row) {
      Amount amount = of(cell instanceof Double ? "" : Cells.spell(cell));
      int unit = amounts.units().indexOf(amount.unit);
      boolean known = unit >= 0 || amount.unit.isEmpty();
      row.add(
          firstFeature,
          cell instanceof Double number
              ? number
              : known ? notation.orAsShown(amount.number).read(amount.number) : Double.NaN);
      if (unit >= 0 && amounts.features() > 1) {
        row.add(firstFeature + 1 + unit, 1);
      }
      return known;
    }
  }
}
