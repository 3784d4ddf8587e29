package org.polytron.io.internal.columns;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.cells.NumberList;
import org.polytron.internal.text.Text;

/** The cells of one column, by their rows. Each is missing until it is set. */
public final class CellColumn {
  private double[] numbers;

  /** The cells that are no numbers; empty as long as there is none. */
  private @Nullable Object[] others = new Object[0];

  /** A column that takes an array of numbers over, in which NaN is missing. */
  public CellColumn(double... numbers) {
    this.numbers = numbers;
  }

  /**
   * The cell that a Java value is, which many rows may share. That of a type that means nothing to
   * a table ends a read only if its column is used.
   */
  public static Object cell(@Nullable Object value) {
    try {
      return Cells.of(value);
    } catch (InvalidDataException e) {
      return e;
    }
  }

  /** The same for text in UTF-8. */
  public static Object text(byte[] bytes) {
    try {
      return Text.tidy(Text.decode(bytes, 0, bytes.length));
    } catch (InvalidDataException _) {
      return new InvalidDataException(
          "its bytes are not text in UTF-8; leave it out with --ignore");
    }
  }

  /** The same for a list of so many numbers, of which all but some are 0. */
  public static Object sparse(int length, int[] places, double[] values) {
    try {
      return new NumberList(length, places, values);
    } catch (InvalidDataException e) {
      return e;
    }
  }

  /** Makes the first rows missing, for another batch. */
  public void clear(int rows) {
    numbers = numbers.length < rows ? new double[rows] : numbers;
    Arrays.fill(numbers, 0, rows, Double.NaN);
    Arrays.fill(others, null);
  }

  /** Sets a number. */
  public void set(int row, double number) {
    if (row >= numbers.length) {
      int length = numbers.length;
      numbers = Arrays.copyOf(numbers, row + row / 2 + 16);
      Arrays.fill(numbers, length, numbers.length, Double.NaN);
    }
    numbers[row] = number;
  }

  /** Sets what {@link #cell} or its like has made. */
  public void set(int row, Object cell) {
    if (cell instanceof Double number) {
      set(row, number.doubleValue());
      return;
    }
    if (row >= others.length) {
      others = Arrays.copyOf(others, Math.max(numbers.length, row + row / 2 + 16));
    }
    others[row] = cell;
  }

  /** Sets so many rows from one on to some of another column's. */
  public void copy(int row, CellColumn from, int[] picked, int count) {
    double[] source = from.numbers;
    if (from.others.length == 0) {
      for (int i = 0; i < count; i++) {
        numbers[row + i] = source[picked[i]];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      Object other = from.other(picked[i]);
      if (other == null) {
        numbers[row + i] = source[picked[i]];
      } else {
        set(row + i, other);
      }
    }
  }

  public boolean hasOnlyNumbers() {
    return others.length == 0;
  }

  /** A row's cell, or null if it is a number or missing. */
  public @Nullable Object other(int row) {
    return row < others.length ? others[row] : null;
  }

  /** A row's number, or NaN. */
  public double number(int row) {
    return row < numbers.length ? numbers[row] : Double.NaN;
  }
}
