package org.polytron.internal.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.polytron.data.Schema;

/**
 * The names of terms, and the hashes that text finds them by without making strings. A term is a
 * word; or a pair with a space in it, or two if another word stands between, whose first word is
 * empty at the start of the text. Or it is a # and a run of a word's letters, in which angle
 * brackets are the word's ends.
 */
public final class Terms {
  /** The hash of the empty word. */
  static final long START = 0x2545f4914f6cdd1dL;

  private static final long RUN = 0x6a09e667f3bcc909L;
  private static final int SHORTEST_RUN = 2;
  private static final int LONGEST_RUN = 5;

  /** Hears of a run, which spans [from, to) of a word between its brackets. */
  interface Runs {
    void accept(long hash, int from, int to);
  }

  private Terms() {}

  public static boolean isRun(String term) {
    return term.length() > 1 && term.charAt(0) == '#' && term.charAt(1) != ' ';
  }

  /** The number of terms that are no runs, all of which come first. */
  public static int firstRun(Schema.Words words) {
    int low = 0;
    for (int high = words.features(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (isRun(words.parts().get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  static long hash(String term) {
    if (isRun(term)) {
      return hash(RUN, term, 1, term.length());
    }
    int space = term.lastIndexOf(' ');
    long last = hash(START, term, space + 1, term.length());
    return space < 0 ? last : pair(hash(term.substring(0, space)), last);
  }

  static long word(Tokens tokens, int w) {
    long hash = START;
    for (int at = tokens.starts[w]; at < tokens.starts[w + 1]; at++) {
      hash = step(hash, tokens.points[at]);
    }
    return hash;
  }

  /** The hash of some words and one more. */
  static long pair(long first, long second) {
    return step(step(first, ' '), second);
  }

  /** Hands over each run of a word that has more than one letter. */
  static void runs(Tokens tokens, int w, Runs runs) {
    int start = tokens.starts[w];
    int length = tokens.starts[w + 1] - start + 2;
    for (int from = 0; length > 3 && from + SHORTEST_RUN <= length; from++) {
      long hash = RUN;
      for (int at = from; at < Math.min(length, from + LONGEST_RUN); at++) {
        hash = step(hash, at == 0 ? '<' : at == length - 1 ? '>' : tokens.points[start + at - 1]);
        if (at + 1 - from >= SHORTEST_RUN) {
          runs.accept(hash, from, at + 1);
        }
      }
    }
  }

  /** The name of a word's run. */
  static String run(String word, int from, int to) {
    String framed = "<" + word + ">";
    int start = framed.offsetByCodePoints(0, from);
    return "#" + framed.substring(start, framed.offsetByCodePoints(start, to - from));
  }

  /** For each of one text's terms, those of the text's known words that it is part of or has. */
  public static Map<String, List<String>> owners(Collection<String> terms) {
    Map<String, List<String>> owners = new HashMap<>();
    Map<Long, List<String>> byRun = new HashMap<>();
    Tokens tokens = new Tokens();
    for (String term : terms) {
      if (!isRun(term)) {
        owners.put(term, Stream.of(term.split(" ", -1)).filter(word -> !word.isEmpty()).toList());
        tokens.split(term);
        if (tokens.count == 1 && term.indexOf(' ') < 0) {
          runs(
              tokens,
              0,
              (run, from, to) -> byRun.computeIfAbsent(run, _ -> new ArrayList<>()).add(term));
        }
      }
    }
    for (String term : terms) {
      if (isRun(term)) {
        owners.compute(term, (run, none) -> byRun.get(hash(run)));
      }
    }
    return owners;
  }

  private static long hash(long seed, String text, int from, int to) {
    long hash = seed;
    for (int at = from; at < to; at += Character.charCount(text.codePointAt(at))) {
      hash = step(hash, text.codePointAt(at));
    }
    return hash;
  }

  private static long step(long hash, long next) {
    return (Long.rotateLeft(hash, 29) ^ next) * 0x9e3779b97f4a7c15L;
  }
}
