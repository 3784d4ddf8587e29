package org.polytron.internal.cells;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Text;

/**
 * The values that a table's cell can be, whatever it was stored as: a String, which is empty if the
 * cell is missing; a Double; a {@link Moment}; a Duration; a {@link NumberList}; or a {@link
 * TagList}.
 */
public final class Cells {
  /** From here on, a double no longer holds every whole number. */
  private static final long EXACT = 1L << 53;

  private Cells() {}

  /** The cell that a Java object is. A type that means nothing to a table is refused. */
  public static Object of(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case String text -> Text.tidy(text);
      case Double number -> number.isNaN() ? "" : number;
      case Long whole -> of(whole.longValue());
      case Number number -> ofNumber(number);
      case Boolean _, CharSequence _, Character _, Enum<?> _, UUID _ -> Text.tidy(value.toString());
      case Duration span -> span;
      case TemporalAccessor moment -> Moment.of(moment);
      case Date date -> Moment.of(date);
      case double[] numbers -> new NumberList(numbers);
      case float[] numbers -> ofNumbers(numbers.length, j -> numbers[j]);
      case int[] numbers -> ofNumbers(numbers.length, j -> numbers[j]);
      case long[] numbers -> ofNumbers(numbers.length, j -> (double) numbers[j]);
      case Object[] items -> ofItems(Arrays.asList(items));
      case Collection<?> items -> ofItems(items);
      default -> throw unknown(value);
    };
  }

  /** A whole number, in digits if it is too long for a double, as an id may be. */
  public static Object of(long whole) {
    return -EXACT < whole && whole < EXACT ? Double.valueOf((double) whole) : Long.toString(whole);
  }

  static InvalidDataException unknown(Object value) {
    return new InvalidDataException(
        "expected a number, text, a date, a duration, or a list of numbers or of texts, found a "
            + value.getClass().getTypeName());
  }

  private static Object ofNumber(Number number) {
    double value = number.doubleValue();
    if (Math.abs(value) >= EXACT
        && (number instanceof BigInteger || number instanceof BigDecimal)) {
      return number.toString();
    }
    return Double.isNaN(value) ? "" : Double.valueOf(value);
  }

  private static NumberList ofNumbers(int count, IntToDoubleFunction number) {
    double[] numbers = new double[count];
    Arrays.setAll(numbers, number);
    return new NumberList(numbers);
  }

  private static Object ofItems(Collection<?> items) {
    if (items.isEmpty()) {
      return "";
    } else if (items.stream().allMatch(item -> item == null || item instanceof Number)) {
      return new NumberList(
          items.stream()
              .mapToDouble(item -> item instanceof Number n ? n.doubleValue() : Double.NaN)
              .toArray());
    }
    List<String> texts = new ArrayList<>();
    for (Object item : items) {
      Object cell = item instanceof Collection<?> || item instanceof Object[] ? item : of(item);
      if (!(cell instanceof String || cell instanceof Double)) {
        throw new InvalidDataException(
            "expected a list of numbers or of texts, found one of "
                + item.getClass().getTypeName());
      }
      texts.add(spell(cell));
    }
    return new TagList(texts);
  }

  /** A cell as a label, a category or a message has it. */
  public static String spell(Object cell) {
    if (!(cell instanceof Double boxed)) {
      return cell.toString();
    }
    double number = boxed;
    if (number == Math.rint(number) && Math.abs(number) < EXACT) {
      return Long.toString((long) number);
    }
    // A float that was widened keeps its short name.
    return (float) number == number ? Float.toString((float) number) : Double.toString(number);
  }

  /** Refuses a cell that is not what its column holds. */
  static InvalidDataException expected(String what, Object cell) {
    return new InvalidDataException("expected " + what + ", found " + Text.quote(spell(cell)));
  }
}
