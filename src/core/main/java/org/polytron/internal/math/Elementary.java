package org.polytron.internal.math;

/** Elementary functions from additions and multiplications, so the same on every machine. */
public final class Elementary {
  /** Below this, exp returns 0: nothing later can then turn subnormal. */
  public static final float EXP_FLOOR = -64f;

  public static final float LOG2_E = 1.442695f;
  public static final float LN_2 = 0.6931472f;

  /** Adding this leaves a float's nearest integer in the low bits of the sum. */
  public static final float ROUNDER = 0x1.8p23f;

  // The minimax fit of exp(r) = 1 + C1 r + ... + C5 r^5 for |r| <= ln(2) / 2: relative error 1e-7.
  public static final float EXP_C1 = 0.9999997f;
  public static final float EXP_C2 = 0.49999148f;
  public static final float EXP_C3 = 0.16667639f;
  public static final float EXP_C4 = 0.041898232f;
  public static final float EXP_C5 = 0.008290259f;

  public static final int SQRT_HALF_BITS = 0x3f3504f3;

  private Elementary() {}

  /**
   * a * b + c: fused wherever the processor can, since Java's emulation is thousands times slower.
   */
  public static float fma(float a, float b, float c) {
    return Platform.HAS_FMA ? Math.fma(a, b, c) : a * b + c;
  }

  /** Adds 16 partial sums in a fixed tree. */
  public static float sumOfBlock(float[] s, int at) {
    float first = (s[at] + s[at + 1]) + (s[at + 2] + s[at + 3]);
    float second = (s[at + 4] + s[at + 5]) + (s[at + 6] + s[at + 7]);
    float third = (s[at + 8] + s[at + 9]) + (s[at + 10] + s[at + 11]);
    float fourth = (s[at + 12] + s[at + 13]) + (s[at + 14] + s[at + 15]);
    return (first + second) + (third + fourth);
  }

  /** exp(x) for x <= 0, as 2^n exp(r). */
  public static float exp(float x) {
    float rounded = fma(x, LOG2_E, ROUNDER);
    float r = fma(rounded - ROUNDER, -LN_2, x);
    float p = fma(r, EXP_C5, EXP_C4);
    p = fma(p, r, EXP_C3);
    p = fma(p, r, EXP_C2);
    p = fma(p, r, EXP_C1);
    p = fma(p, r, 1f);
    int bits = Float.floatToRawIntBits(p) + (Float.floatToRawIntBits(rounded) << 23);
    return x < EXP_FLOOR ? 0f : Float.intBitsToFloat(bits);
  }

  /** log(1 + x) for finite x >= 0, with a relative error below 3e-7 up to x = 1e38. */
  public static float log1p(float x) {
    // 1 + x = 2^n (1 + f) with 1 + f near 1, and log(1 + f) = 2 atanh(f / (2 + f)).
    int bits = Float.floatToRawIntBits(1f + x);
    int n = Math.min((bits - SQRT_HALF_BITS) >> 23, 126);
    float unit = Float.intBitsToFloat((127 - n) << 23);
    float f = x * unit + (unit - 1f);
    float s = f / (2f + f);
    float s2 = s * s + 0x1p-60f;
    float series = s2 * (2f / 3 + s2 * (2f / 5 + s2 * (2f / 7 + s2 * (2f / 9))));
    return n * LN_2 + s * (2f + series);
  }
}
