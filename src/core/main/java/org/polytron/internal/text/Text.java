package org.polytron.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.List;
import java.util.function.IntPredicate;
import org.polytron.data.InvalidDataException;

/** Lines and words in bytes. Text always ends with a line end here, so no scan needs a bound. */
public final class Text {
  /** Stands for bytes that are no text in their file's encoding. It is no character itself. */
  public static final char UNDECODED = '\uffff';

  private static final int QUOTED_LENGTH = 40;
  private static final int FIRST_COMBINING = 0x300;
  private static final int LISTED = 8;

  private Text() {}

  public static boolean isDigit(int b) {
    return b >= '0' && b <= '9';
  }

  public static boolean isBlank(int b) {
    return b == ' ' || b == '\t';
  }

  /** Whether a character can stand between cells. */
  public static boolean isDelimiter(char c) {
    return c < 127 && !Character.isLetterOrDigit(c) && "\0\r\n\".+-".indexOf(c) < 0;
  }

  public static boolean isLineEnd(int b) {
    return b == '\n' || b == '\r';
  }

  public static int skipBlanks(byte[] bytes, int from) {
    int at = from;
    while (isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The start of the next line, in text that stops at {@code end}. */
  public static int nextLine(byte[] bytes, int from, int end) {
    int at = from;
    while (!isLineEnd(bytes[at])) {
      at++;
    }
    return bytes[at] == '\r' && at + 1 < end && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  /** The place after a range's last line end, or 0. */
  public static int lastLineEnd(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && !isLineEnd(bytes[end - 1])) {
      end--;
    }
    return end > from ? end : 0;
  }

  public static int countLines(byte[] bytes, int from, int to) {
    int lines = 0;
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\r' || (bytes[at] == '\n' && (at == from || bytes[at - 1] != '\r'))) {
        lines++;
      }
    }
    return lines;
  }

  /** Whether the bytes at a place are the given ones, written a character a byte. */
  public static boolean startsWith(byte[] bytes, int at, String prefix) {
    for (int i = 0; i < prefix.length(); i++) {
      if (at + i >= bytes.length || bytes[at + i] != (byte) prefix.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Steps over a byte-order mark, which joined files have in the middle too. */
  public static int skipByteOrderMark(byte[] bytes, int at) {
    return startsWith(bytes, at, "\u00ef\u00bb\u00bf") ? at + 3 : at;
  }

  public static String decode(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, UTF_8);
    if (text.indexOf(UNDECODED) >= 0) {
      throw new InvalidDataException(
          "the text is not in the encoding that its byte-order mark or --encoding names");
    }
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    } catch (CharacterCodingException e) {
      throw new InvalidDataException(
          "the text is not UTF-8; name its encoding with --encoding, as in --encoding windows-1252",
          e);
    }
  }

  /** A label, name or category without blanks around it, and with its accents composed. */
  public static String tidy(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isPadding(text.charAt(from))) {
      from++;
    }
    while (to > from && isPadding(text.charAt(to - 1))) {
      to--;
    }
    for (int i = from; i < to; i++) {
      if (text.charAt(i) >= FIRST_COMBINING) {
        return Normalizer.normalize(text.substring(from, to), Normalizer.Form.NFC);
      }
    }
    return text.substring(from, to);
  }

  /** Text without the characters of some kind at its ends. */
  public static String strip(String text, IntPredicate unwanted) {
    int from = 0;
    int to = text.length();
    while (from < to && unwanted.test(text.charAt(from))) {
      from++;
    }
    while (to > from && unwanted.test(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || (c > '~' && (Character.isSpaceChar(c) || c == '\u200b' || c == '\ufeff'));
  }

  /** Text from a file as a message shows it: in quotes, short, and with no control character. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < Math.min(text.length(), QUOTED_LENGTH); i++) {
      quoted.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
    }
    return quoted.append(text.length() > QUOTED_LENGTH ? "...'" : "'").toString();
  }

  /** The first few items of a list. */
  public static String list(List<String> items) {
    return items.size() <= LISTED
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, LISTED)) + " and " + (items.size() - LISTED) + " more";
  }

  public static String quoted(List<String> texts) {
    return list(texts.stream().map(Text::quote).toList());
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
