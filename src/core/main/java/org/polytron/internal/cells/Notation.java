package org.polytron.internal.cells;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;

/** How a table writes its numbers. 1,234 and 1.234 mean what its other cells show them to. */
public enum Notation {
  /** Some cell, such as 0.5, can only have a decimal point. */
  POINT('.'),
  /** Some cell, such as 0,5, can only have a decimal comma. */
  COMMA(','),
  /** No cell tells. A point is taken as decimal, and 1,234 is refused. */
  LIKELY_POINT('.'),
  /** No cell tells, and semicolons hint at a decimal comma. Both forms are refused. */
  UNKNOWN(Character.MAX_VALUE);

  /** The bits of {@link #readings}. */
  public static final int WITH_POINT = 1;

  public static final int WITH_COMMA = 2;

  private static final Set<String> MISSING_NUMBER = Set.of("na", "nan", "-nan", "null", "none");
  private static final Set<String> INFINITE = Set.of("inf", "infinity", "∞");
  private static final int MAX_LENGTH = 1000;

  /** The mark of the numbers that need no second look. */
  public final char mark;

  Notation(char mark) {
    this.mark = mark;
  }

  /** The notation of a table with this decimal mark, if any is known. */
  public static Notation of(@Nullable Character decimal, int delimiter) {
    if (decimal != null) {
      return decimal == ',' ? COMMA : POINT;
    }
    return delimiter == ';' ? UNKNOWN : LIKELY_POINT;
  }

  /** This notation, unless a cell that stands alone shows the other mark. */
  public Notation orAsShown(String cell) {
    int readings = readings(cell);
    return readings == WITH_POINT ? POINT : readings == WITH_COMMA ? COMMA : this;
  }

  /** Whether a cell is missing in any column of numbers, where None cannot be a category. */
  public static boolean isMissingNumber(String cell) {
    return cell.isEmpty()
        || (cell.length() <= 4
            && "nN?#-".indexOf(cell.charAt(0)) >= 0
            && !Text.isDigit(cell.charAt(cell.length() - 1))
            && (Schema.Layout.USUAL.missing().contains(cell)
                || MISSING_NUMBER.contains(cell.toLowerCase(Locale.ROOT))));
  }

  /** The decimal marks under which a cell is a number, as bits; 0 for text. */
  public static int readings(String cell) {
    int first = cell.startsWith("-") ? 1 : 0;
    int whole = digits(cell, first);
    if (whole > 0 && first + whole == cell.length()) {
      return WITH_POINT | WITH_COMMA;
    }
    int fraction = cell.startsWith(".", first + whole) ? digits(cell, first + whole + 1) : 0;
    if (fraction > 0 && fraction != 3 && first + whole + 1 + fraction == cell.length()) {
      return WITH_POINT;
    }
    return (Double.isNaN(value(cell, '.')) ? 0 : WITH_POINT)
        | (Double.isNaN(value(cell, ',')) ? 0 : WITH_COMMA);
  }

  /** A cell's number, with a decimal point unless it can only have a comma; NaN for text. */
  public static double value(String cell) {
    double value = value(cell, '.');
    return Double.isNaN(value) ? value(cell, ',') : value;
  }

  /** A cell's number, or NaN if it is missing. */
  public double read(String cell) {
    if (isMissingNumber(cell)) {
      return Double.NaN;
    }
    double point = value(cell, '.');
    double comma = value(cell, ',');
    if (Double.isNaN(point) && Double.isNaN(comma)) {
      throw new InvalidDataException("expected a number, found " + Text.quote(cell));
    }
    boolean doubtful = this == UNKNOWN || (this == LIKELY_POINT && cell.indexOf(',') >= 0);
    if (doubtful && Math.abs(point - comma) > 0) {
      throw new InvalidDataException(
          Text.quote(cell)
              + " may have a decimal mark or a thousands separator, and no other cell shows which;"
              + " name the decimal mark with --decimal");
    }
    double value = this == COMMA || (this != POINT && Double.isNaN(point)) ? comma : point;
    if (Double.isNaN(value)) {
      throw new InvalidDataException(
          "expected a decimal "
              + (this == COMMA ? "comma" : "point")
              + ", found "
              + Text.quote(cell));
    }
    if (Math.abs(value) > Limits.MAX_VALUE) {
      throw new InvalidDataException(
          "expected a finite number within 1.7e38 of 0, found " + Text.quote(cell));
    }
    return value;
  }

  /** A number as spreadsheets show it, with any sign, currency, percent or groups; or NaN. */
  private static double value(String cell, char mark) {
    if (cell.length() > MAX_LENGTH) {
      return Double.NaN;
    }
    if (isPlainlyText(cell)) {
      return Double.NaN;
    }
    double plain = plain(cell, mark);
    if (!Double.isNaN(plain)) {
      return plain;
    }
    String text = withoutCurrency(cell.replace('−', '-'));
    boolean negative = true;
    if (text.startsWith("(") && text.endsWith(")")) {
      text = text.substring(1, text.length() - 1);
    } else if (text.startsWith("-")) {
      text = text.substring(1);
    } else if (text.endsWith("-")) {
      text = text.substring(0, text.length() - 1);
    } else {
      negative = false;
      text = text.startsWith("+") ? text.substring(1) : text;
    }
    text = withoutCurrency(text);
    if (text.endsWith("%")) {
      text = Text.tidy(text.substring(0, text.length() - 1)) + "e-2";
    }
    double value = unsigned(text, mark);
    return negative ? -value : value;
  }

  /** Spares words the tries below. Only "infinity" starts with a letter, and no number has more. */
  private static boolean isPlainlyText(String cell) {
    int first = cell.isEmpty() ? 0 : cell.charAt(0) | 0x20;
    int letters = (char) (first - 'a') < 26 && first != 'i' ? Integer.MAX_VALUE : 0;
    for (int i = 0; i < cell.length() && letters <= 8; i++) {
      letters += (char) ((cell.charAt(i) | 0x20) - 'a') < 26 ? 1 : 0;
    }
    return letters > 8;
  }

  private static double unsigned(String text, char mark) {
    if (text.isEmpty() || (!Text.isDigit(text.charAt(0)) && text.charAt(0) != mark)) {
      boolean infinite = INFINITE.contains(text.toLowerCase(Locale.ROOT));
      return infinite ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    return plain(withoutGroups(text, mark), mark);
  }

  private static double plain(String text, char mark) {
    byte[] bytes = (text + "\n").getBytes(ISO_8859_1);
    Decimals decimals = new Decimals(mark);
    double value = decimals.parse(bytes, 0);
    return decimals.end == bytes.length - 1 ? value : Double.NaN;
  }

  private static String withoutGroups(String text, char mark) {
    int at = digits(text, 0);
    if (at == 0 || at > 3 || at == text.length() || text.charAt(0) == '0') {
      return text;
    }
    char separator = text.charAt(at);
    if (separator == mark || ".,'’ \u00a0\u202f".indexOf(separator) < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder().append(text, 0, at);
    while (at < text.length() && text.charAt(at) == separator && digits(text, at + 1) == 3) {
      plain.append(text, at + 1, at + 4);
      at += 4;
    }
    boolean ends = at == text.length() || text.charAt(at) == mark;
    return ends ? plain.append(text, at, text.length()).toString() : text;
  }

  private static String withoutCurrency(String text) {
    int last = text.length() - 1;
    if (last > 0 && Character.getType(text.charAt(0)) == Character.CURRENCY_SYMBOL) {
      return Text.tidy(text.substring(1));
    }
    if (last > 0 && Character.getType(text.charAt(last)) == Character.CURRENCY_SYMBOL) {
      return Text.tidy(text.substring(0, last));
    }
    return text;
  }

  private static int digits(String text, int from) {
    int at = from;
    while (at < text.length() && Text.isDigit(text.charAt(at))) {
      at++;
    }
    return at - from;
  }
}
