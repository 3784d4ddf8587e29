package org.polytron.internal.math;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers as decimals. */
public final class Maths {
  private Maths() {}

  /** The shortest text that gives this number back, with no needless fraction. */
  public static String plain(double value) {
    if (value == (long) value) {
      return Long.toString((long) value);
    }
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toString()
        : Double.toString(value);
  }

  /** The shortest decimal, of two digits or more, that rounds to this float. */
  public static double shortest(float value) {
    return Double.parseDouble(Float.toString(value));
  }

  /** A finite number to so many significant digits. */
  public static BigDecimal round(double value, int digits) {
    return new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }
}
