package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.kernel.Samples.assertWithin;

import org.junit.jupiter.api.Test;
import org.polytron.internal.math.Elementary;

class ElementaryTest {
  /** A prime, so that the sweeps meet every pattern of low bits. */
  private static final int STRIDE = 1009;

  @Test
  void expHasARelativeErrorBelow4e7DownToItsFloor() {
    // The polynomial's 1e-7, its rounding, and 92 times the 2e-9 by which a float misses ln 2.
    for (int bits = Float.floatToIntBits(1e-10f);
        bits <= Float.floatToIntBits(64f);
        bits += STRIDE) {
      float x = -Float.intBitsToFloat(bits);
      assertWithin(4e-7 * Math.exp(x), Math.exp(x), Elementary.exp(x), "exp", bits, 0);
    }
  }

  @Test
  void expIsExactAtItsEnds() {
    assertThat(Elementary.exp(0)).isEqualTo(1f);
    assertThat(Elementary.exp(-64.001f)).isZero();
    assertThat(Elementary.exp(-Float.MAX_VALUE)).isZero();
    assertThat(Elementary.exp(Float.NEGATIVE_INFINITY)).isZero();
    assertThat(Elementary.exp(Float.NaN)).isNaN();
  }

  @Test
  void log1pHasARelativeErrorBelow3e7UpTo1e38() {
    assertThat(Elementary.log1p(0)).isZero();
    assertThat(Elementary.log1p(Float.MAX_VALUE)).isBetween(88.72f, 88.73f);
    for (int bits = Float.floatToIntBits(1e38f); bits > 0; bits -= STRIDE) {
      float x = Float.intBitsToFloat(bits);
      assertWithin(
          3e-7 * Math.log1p(x) + Float.MIN_VALUE,
          Math.log1p(x),
          Elementary.log1p(x),
          "log1p",
          bits,
          0);
    }
  }
}
