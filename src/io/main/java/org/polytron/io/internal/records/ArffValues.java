package org.polytron.io.internal.records;

import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;

/** Finds the words and values in a line of ARFF. It undoes escapes in place. */
final class ArffValues {
  private byte[] bytes = new byte[0];
  private int at;
  private int end;

  // The last value.
  private int from;
  private int to;
  private boolean quoted;

  /** Whether blanks part this line's values, as it has nothing else that does. */
  private boolean spaced;

  /** Moves to the line at a place, which has several values or may have only one. */
  void begin(byte[] text, int start, boolean several) {
    bytes = text;
    at = Text.skipByteOrderMark(text, start);
    spaced = several;
    for (end = at; !Text.isLineEnd(text[end]); end++) {
      spaced &= text[end] != ',' && text[end] != '\t';
    }
  }

  /** Whether only blanks or a comment are left. */
  boolean hasEnded() {
    at = Text.skipBlanks(bytes, at);
    return at == end || bytes[at] == '%';
  }

  /** Passes a sign if it comes next. */
  boolean skip(char sign) {
    boolean found = !hasEnded() && bytes[at] == sign;
    at += found ? 1 : 0;
    return found;
  }

  String rest() {
    return Text.decode(bytes, at, end);
  }

  /** The next keyword, name or type; empty at the end. */
  String word() {
    scan(true);
    return text();
  }

  /** Passes what parts two values, and returns whether another follows. */
  boolean skipSeparator() {
    return skip(',') || (!hasEnded() && bytes[at] != '{' && bytes[at] != '}');
  }

  /** The next index of a sparse row, or -1. */
  int index() {
    long index = -1;
    for (at = Text.skipBlanks(bytes, at); Text.isDigit(bytes[at]); at++) {
      index = Math.min(Integer.MAX_VALUE, 10 * Math.max(0, index) + bytes[at] - '0');
    }
    return (int) index;
  }

  /** Moves to the next value, which may have blanks in it. */
  void scan() {
    scan(false);
  }

  private void scan(boolean word) {
    quoted = !hasEnded() && (bytes[at] == '\'' || bytes[at] == '"');
    if (quoted) {
      scanQuoted(bytes[at++]);
      return;
    }
    from = at;
    while (at < end && !endsValue(word)) {
      at++;
    }
    to = at;
    while (to > from && Text.isBlank(bytes[to - 1])) {
      to--;
    }
  }

  private boolean endsValue(boolean word) {
    int b = bytes[at];
    return b == ','
        || b == '{'
        || b == '}'
        || b == '\t'
        || (b == ' ' && (word || spaced))
        || (b == '%' && (at == from || Text.isBlank(bytes[at - 1])));
  }

  private void scanQuoted(byte quote) {
    from = at;
    to = at;
    for (; at < end && bytes[at] != quote; at++) {
      boolean escape = bytes[at] == '\\' && at + 1 < end;
      at += escape ? 1 : 0;
      int control = escape ? "nrt".indexOf(bytes[at]) : -1;
      bytes[to++] = control < 0 ? bytes[at] : (byte) "\n\r\t".charAt(control);
    }
    if (at++ == end) {
      throw new InvalidDataException("a value opens a quote that is not closed");
    }
  }

  boolean isMissing() {
    return from == to || (!quoted && to - from == 1 && bytes[from] == '?');
  }

  String text() {
    return Text.tidy(Text.decode(bytes, from, to));
  }

  /** The value's number if it is a plain one, and otherwise NaN. */
  double number(Decimals decimals) {
    double value = quoted ? Double.NaN : decimals.parse(bytes, from);
    return decimals.end == to ? value : Double.NaN;
  }
}
