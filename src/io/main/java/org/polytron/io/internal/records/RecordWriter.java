package org.polytron.io.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.source.Input;

/** Spells cells as CSV, so that one reader gives every format's columns the same meaning. */
public final class RecordWriter {
  /** A number with this many decimals or fewer is spelt by hand, which is several times as fast. */
  private static final int DECIMALS = 6;

  private static final double SCALE = 1e6;

  byte[] bytes = new byte[1 << 16];
  int length;
  private boolean begun;
  private boolean inList;
  private int recordStart;

  RecordWriter() {}

  public void missing() {
    separate();
    put(inList ? "NaN" : "");
  }

  public void number(long value) {
    separate();
    putScaled(value, 0);
  }

  /** Digits that read back as the same double. */
  public void number(double value) {
    separate();
    long scaled = Math.round(value * SCALE);
    if (Math.abs(value) < 1e9 && scaled / SCALE == value) {
      putScaled(scaled, DECIMALS);
    } else {
      put(Double.toString(value));
    }
  }

  /** The same for a float, in seven digits if those do: 0.1f is 0.1, as a CSV of it would say. */
  public void number(float value) {
    double size = Math.abs(value);
    if (!(size >= 1e-9 && size < 1e7)) {
      number((double) value);
      return;
    }
    int decimals = 0;
    double scale = 1;
    for (; size * scale < 1e6; scale *= 10) {
      decimals++;
    }
    long seven = Math.round(value * scale);
    boolean enough = (float) (seven / scale) == value;
    separate();
    putScaled(enough ? seven : Math.round(value * scale * 100), enough ? decimals : decimals + 2);
  }

  /** Text of ours that needs no quotes, such as a date. */
  public void plain(String text) {
    separate();
    put(text);
  }

  public void text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    text(encoded, 0, encoded.length);
  }

  /** Text in UTF-8. */
  public void text(byte[] source, int from, int to) {
    separate();
    reserve(2L * (to - from) + 2);
    if (isNumeral(source, from, to)) {
      // Bare numbers are read fastest.
      System.arraycopy(source, from, bytes, length, to - from);
      length += to - from;
      return;
    }
    bytes[length++] = '"';
    for (int at = from; at < to; at++) {
      bytes[length++] = source[at];
      if (source[at] == '"') {
        bytes[length++] = '"';
      }
    }
    bytes[length++] = '"';
  }

  private static boolean isNumeral(byte[] source, int from, int to) {
    int at = from;
    while (at < to && source[at] >= '-' && source[at] <= '9') {
      at++;
    }
    return at == to;
  }

  /** The numbers up to {@link #endList} are one cell. */
  public void beginList() {
    plain("\"[");
    inList = true;
    begun = false;
  }

  public void endList() {
    put("]\"");
    inList = false;
    begun = true;
  }

  void beginRecord() {
    recordStart = length;
    begun = false;
  }

  void endRecord() {
    put("\n");
  }

  private void separate() {
    reserve(1);
    bytes[length] = ',';
    length += begun ? 1 : 0;
    begun = true;
  }

  private void putScaled(long scaled, int decimals) {
    long digits = scaled;
    int scale = decimals;
    for (; scale > 0 && digits % 10 == 0; scale--) {
      digits /= 10;
    }
    int count = 1;
    for (long rest = digits / 10; rest != 0 || count <= scale; rest /= 10) {
      count++;
    }
    reserve(count + 2L);
    bytes[length] = '-';
    length += (digits < 0 ? 1 : 0) + count + (scale > 0 ? 1 : 0);
    for (int i = 0, at = length; i < count; i++, digits /= 10) {
      if (i == scale && i > 0) {
        bytes[--at] = '.';
      }
      bytes[--at] = (byte) ('0' + Math.abs(digits % 10));
    }
  }

  private void put(String ascii) {
    reserve(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      bytes[length++] = (byte) ascii.charAt(i);
    }
  }

  private void reserve(long more) {
    if (length + more > bytes.length) {
      if (length + more - recordStart > Input.MAX_RECORD) {
        throw new InvalidDataException(
            "the row is longer than the limit of " + (Input.MAX_RECORD >> 20) + " MB");
      }
      bytes = Arrays.copyOf(bytes, (int) (length + more) * 3 / 2);
    }
  }
}
