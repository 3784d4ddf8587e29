package org.polytron.internal.math;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** What Java 17 lacks, or does in another way than later versions. */
public final class Maths {
  private Maths() {}

  /** The shortest text that gives this number back, with no needless fraction. */
  public static String plain(double value) {
    if (value == (long) value) {
      return Long.toString((long) value);
    }
    for (int digits = 15; Double.isFinite(value); digits++) {
      BigDecimal rounded = round(value, digits).stripTrailingZeros();
      if (rounded.doubleValue() == value) {
        return rounded.toString();
      }
    }
    return Double.toString(value);
  }

  /** The shortest decimal, of two digits or more, that rounds to this finite float. */
  public static double shortest(float value) {
    int digits = 2;
    while (round(value, digits).floatValue() != value) {
      digits++;
    }
    return round(value, digits).doubleValue();
  }

  /** A finite number to so many significant digits. */
  public static BigDecimal round(double value, int digits) {
    return new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  public static int ceilDiv(int dividend, int divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }

  public static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }

  public static int clamp(long value, int min, int max) {
    return (int) Math.min(max, Math.max(value, min));
  }

  public static long clamp(long value, long min, long max) {
    return Math.min(max, Math.max(value, min));
  }

  public static double clamp(double value, double min, double max) {
    return Math.min(max, Math.max(value, min));
  }

  /** The value of a 16-bit float. Java has this from version 20 on. */
  public static float halfToFloat(short half) {
    int size = (half & 0x7fff) << 13;
    float value =
        size >= 0x7c00 << 13
            ? Float.intBitsToFloat(size | 0x7f800000)
            : Float.intBitsToFloat(size) * 0x1p112f;
    return half < 0 ? -value : value;
  }
}
