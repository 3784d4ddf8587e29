package org.polytron.internal.text;

import java.util.ArrayList;
import java.util.List;

/**
 * Splits text into words in lower case. A sign, an emoji, an ideograph or a kana is a word by
 * itself. The JDK's tables of letters grow from release to release, so fixed ranges stand for them
 * here, and a model reads the same words everywhere. One thread reuses an instance.
 */
public final class Tokens {
  /** Ranges, first and last, of what only parts words. Those below U+0080 are not listed. */
  private static final int[] BLANKS = {
    0x80, 0xa0, 0x1680, 0x1680, 0x2000, 0x200b, 0x200e, 0x200f, 0x2028, 0x202f, 0x205f, 0x206f,
    0x3000, 0x3000, 0xfe00, 0xfe0f, 0xfeff, 0xfeff
  };

  /** Likewise for signs: Latin, Armenian, Arabic, Indic and Ethiopic ones, symbols, and emoji. */
  private static final int[] SIGNS = {
    0xa1, 0xa9, 0xab, 0xb4, 0xb6, 0xb9, 0xbb, 0xbf, 0xd7, 0xd7, 0xf7, 0xf7, 0x589, 0x589, 0x60c,
    0x60c, 0x61b, 0x61f, 0x6d4, 0x6d4, 0x964, 0x965, 0x1361, 0x1368, 0x2010, 0x2bff, 0x2e00, 0x303f,
    0xfe10, 0xfe6f, 0x1f000, 0x1faff
  };

  private static final int[] IDEOGRAPHS = {
    0x3040, 0x9fff, 0xf900, 0xfaff, 0xff61, 0xff9f, 0x20000, 0x3ffff
  };

  /** Thai, Lao, Tibetan, Burmese and Khmer, which put no spaces between words. */
  private static final int[] UNSPACED = {0xe00, 0x109f, 0x1780, 0x17ff};

  /** The scripts with capitals in which no JDK since 17 has changed a letter's lower case. */
  private static final int[] CASED = {0x41, 0x556, 0x1c90, 0x1cbf, 0x1e00, 0x1fff};

  private static final int BLANK = 0;
  private static final int LETTER = 1;
  private static final int ALONE = 2;

  /** The code points of the last text. Word w spans those from starts[w] to starts[w + 1]. */
  int[] points = new int[64];

  int[] starts = new int[65];
  int count;

  void split(String text) {
    if (points.length < text.length()) {
      points = new int[2 * text.length()];
      starts = new int[points.length + 1];
    }
    int size = 0;
    int words = 0;
    boolean open = false;
    for (int i = 0; i < text.length(); ) {
      int raw = text.codePointAt(i);
      i += Character.charCount(raw);
      int point = fold(raw);
      boolean inner = point == '\'' && open && i < text.length() && kind(text.charAt(i)) == LETTER;
      int kind = inner ? LETTER : kind(point);
      if (kind != BLANK) {
        if (kind == ALONE || !open) {
          starts[words++] = size;
        }
        points[size++] = point;
      }
      open = kind == LETTER;
    }
    starts[words] = size;
    count = words;
  }

  String word(int w) {
    return new String(points, starts[w], starts[w + 1] - starts[w]);
  }

  /** About how many words of prose a cell has. Codes, numbers and signs count for nothing. */
  public static double proseWords(String text) {
    double words = 0;
    boolean letters = false;
    boolean digits = false;
    for (int i = 0; i <= text.length(); i++) {
      int point = i < text.length() ? text.charAt(i) : ' ';
      if (kind(point) == BLANK) {
        words += letters && !digits ? 1 : 0;
        letters = false;
        digits = false;
      } else if (within(IDEOGRAPHS, point) || within(UNSPACED, point)) {
        words += kind(point) == ALONE ? 0.5 : 0.2;
      } else {
        letters |= kind(point) == LETTER;
        digits |= Text.isDigit(point);
      }
    }
    return words;
  }

  private static int fold(int point) {
    if (point < 0x80) {
      return point >= 'A' && point <= 'Z' ? point + ('a' - 'A') : point;
    } else if (point >= '！' && point <= '～') {
      return fold(point - '！' + '!');
    } else if (point == '’' || point == 'ς') {
      return point == '’' ? '\'' : 'σ';
    } else if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
      return '?';
    }
    return within(CASED, point) ? Character.toLowerCase(point) : point;
  }

  private static int kind(int point) {
    if (point < 0x80) {
      boolean letter = (char) ((point | 0x20) - 'a') < 26 || Text.isDigit(point);
      return letter ? LETTER : point <= ' ' || point == 0x7f ? BLANK : ALONE;
    }
    return within(BLANKS, point)
        ? BLANK
        : within(SIGNS, point) || within(IDEOGRAPHS, point) ? ALONE : LETTER;
  }

  private static boolean within(int[] ranges, int point) {
    for (int r = 0; r < ranges.length && point >= ranges[r]; r += 2) {
      if (point <= ranges[r + 1]) {
        return true;
      }
    }
    return false;
  }

  /** The words of a text that are two letters or more, with no digit among them. */
  public static List<String> plainWords(String text) {
    Tokens tokens = new Tokens();
    tokens.split(text);
    List<String> words = new ArrayList<>();
    for (int w = 0; w < tokens.count; w++) {
      boolean plain = tokens.starts[w + 1] - tokens.starts[w] > 1;
      for (int at = tokens.starts[w]; plain && at < tokens.starts[w + 1]; at++) {
        plain = !Text.isDigit(tokens.points[at]);
      }
      if (plain) {
        words.add(tokens.word(w));
      }
    }
    return words;
  }
}
