package org.polytron.internal.text;

/** Parses decimal numbers in bytes, to the nearest double. One thread owns each instance. */
public class Decimals {
  private static final int LONG_DIGITS = 18;
  private static final int MAX_SCALE = 22;
  private static final long FRACTION = (1L << 52) - 1;
  private static final double[] TENS = new double[MAX_SCALE + 1];
  private static final double[] SIGNED_TENS = new double[2 * TENS.length];
  private static final long[] FIVES = new long[MAX_SCALE + 1];

  static {
    for (int k = 0; k <= MAX_SCALE; k++) {
      FIVES[k] = k == 0 ? 1 : 5 * FIVES[k - 1];
      TENS[k] = (double) FIVES[k] * (1 << k);
      SIGNED_TENS[2 * k] = TENS[k];
      SIGNED_TENS[2 * k + 1] = -TENS[k];
    }
  }

  /** Where the last number ended. */
  public int end;

  /** The digits after the last number's mark. */
  public int scale;

  public final char mark;

  /** A parser for this decimal mark. */
  public Decimals(char mark) {
    this.mark = mark;
  }

  /** The number that starts at a place, or NaN if none does. Some other byte must follow it. */
  public double parse(byte[] bytes, int from) {
    int negative = bytes[from] == '-' ? 1 : 0;
    int first = from + negative;
    int at = first;
    long digits = 0;
    int b;
    while ((char) ((b = bytes[at]) - '0') < 10) {
      digits = 10 * digits + (b - '0');
      at++;
    }
    int count = at - first;
    int scale = 0;
    if (b == mark) {
      int fraction = ++at;
      while ((char) ((b = bytes[at]) - '0') < 10) {
        digits = 10 * digits + (b - '0');
        at++;
      }
      scale = at - fraction;
      count += scale;
    }
    end = at;
    this.scale = scale;
    if (count == 0 || (b | 0x20) == 'e') {
      return parseOther(bytes, from, count);
    }
    // Up to 15 digits and the power of ten are exact doubles, so their quotient is rounded once.
    return count <= 15
        ? digits / SIGNED_TENS[2 * scale + negative]
        : divideLong(bytes, first, digits, scale) * (1 - 2 * negative);
  }

  /** Whether the last number, which began at a place, may as well be thousands, as 1.234 may. */
  public boolean mayBeGrouped(byte[] bytes, int from) {
    int first = Text.isDigit(bytes[from]) ? from : from + 1;
    int whole = end - 4 - first;
    return scale == 3 && whole >= 1 && whole <= 3 && bytes[end - 4] == mark && bytes[first] != '0';
  }

  /** Corrects the quotient, which is off by an ulp at most, by its exact remainder. */
  private double divideLong(byte[] bytes, int first, long digits, int scale) {
    int significant = first;
    while (significant < end && (bytes[significant] == '0' || bytes[significant] == mark)) {
      significant++;
    }
    if (end - significant > LONG_DIGITS || scale > MAX_SCALE) {
      return byLibrary(bytes, first);
    }
    long bits = Double.doubleToRawLongBits(digits / TENS[scale]);
    int shift = 1075 - (int) (bits >>> 52) - scale;
    if (digits <= 1L << 53) {
      return Double.longBitsToDouble(bits);
    }
    if (shift < 0 || (bits & FRACTION) <= 1) {
      return byLibrary(bytes, first);
    }
    // Both products overflow, but their difference is small. An odd power of five rules out a tie.
    long five = FIVES[scale];
    long twice = 2 * ((digits << shift) - ((bits & FRACTION) + FRACTION + 1) * five);
    return Double.longBitsToDouble(bits + ((five - twice) >>> 63) - ((five + twice) >>> 63));
  }

  /** A number with a plus sign or an exponent, or no number. */
  private double parseOther(byte[] bytes, int from, int digits) {
    if (digits == 0) {
      boolean plus = bytes[from] == '+' && bytes[from + 1] != '+' && bytes[from + 1] != '-';
      return plus ? parse(bytes, from + 1) : Double.NaN;
    }
    int at = bytes[end + 1] == '-' || bytes[end + 1] == '+' ? end + 2 : end + 1;
    if (!Text.isDigit(bytes[at])) {
      return Double.NaN;
    }
    while (Text.isDigit(bytes[at])) {
      at++;
    }
    end = at;
    return byLibrary(bytes, from);
  }

  private double byLibrary(byte[] bytes, int from) {
    return mark == '.'
        ? parseSlowly(bytes, from, end)
        : Double.parseDouble(Text.decode(bytes, from, end).replace(mark, '.'));
  }

  /** A well-formed number with a decimal point that has too many digits, or an exponent. */
  protected double parseSlowly(byte[] bytes, int from, int to) {
    return Double.parseDouble(Text.decode(bytes, from, to));
  }
}
