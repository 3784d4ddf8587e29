package org.polytron.internal.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.RowKernels;

/** Chooses a text column's terms from a sample of its cells. Their order changes nothing. */
public final class Vocabulary {
  /** A longer word is known by its runs alone. */
  private static final int LONGEST_WORD = 40;

  /** A pair or a run of only one text would say nothing that its words do not. */
  private static final int FEWEST_TEXTS = 2;

  /** Marks a pair with a word between, which weighs less than one of neighbours. */
  private static final long APART = 1L << 32;

  private static final float APART_WEIGHT = 0.7f;

  private final Tokens tokens = new Tokens();
  private final HashNumbers terms = new HashNumbers();

  /** The words, of which the first is the empty one. */
  private final List<String> words = new ArrayList<>(List.of(""));

  // For each term: its texts, the last of those, and its last word. Its detail is -1 for a word,
  // the
  // span of a run, or the first word of a pair.
  private int[] texts = new int[64];
  private int[] lastText = new int[64];
  private int[] wordOf = new int[64];
  private long[] detail = new long[64];

  private int total;
  private int firstRun;

  private record Term(String name, int texts) implements Comparable<Term> {
    @Override
    public int compareTo(Term other) {
      return texts != other.texts ? other.texts - texts : name.compareTo(other.name);
    }
  }

  private Vocabulary() {}

  /** The commonest terms, at most so many; null if the cells have no word. */
  public static Schema.@Nullable Words of(Collection<String> cells, int most) {
    Vocabulary vocabulary = new Vocabulary();
    for (String cell : cells) {
      vocabulary.countWords(cell);
    }
    vocabulary.countRuns();
    return vocabulary.choose(most);
  }

  private void countWords(String cell) {
    Team.checkInterrupt();
    total++;
    tokens.split(cell);
    long before = 0;
    long previous = Terms.START;
    int beforeWord = 0;
    int previousWord = 0;
    for (int w = 0; w < tokens.count; w++) {
      long hash = Terms.word(tokens, w);
      int term = count(hash, words.size(), -1, total, 1);
      int word = wordOf[term];
      if (word == words.size()) {
        words.add(tokens.word(w));
      }
      count(Terms.pair(previous, hash), word, previousWord, total, 1);
      if (w > 0) {

        count(
            Terms.pair(Terms.pair(before, Terms.START), hash), word, APART | beforeWord, total, 1);
      }
      before = previous;
      beforeWord = previousWord;
      previous = hash;
      previousWord = word;
    }
  }

  /** A run counts the texts of each word that has it, which spares a pass over all the letters. */
  private void countRuns() {
    firstRun = terms.size();
    for (int term = 0; term < firstRun; term++) {
      if (detail[term] < 0) {
        int word = wordOf[term];
        int count = texts[term];
        tokens.split(words.get(word));
        Terms.runs(
            tokens, 0, (hash, from, to) -> count(hash, word, (long) from << 32 | to, word, count));
      }
    }
  }

  /** Adds to a term's count, once for each source, and returns its number. */
  private int count(long hash, int word, long rest, int source, int count) {
    int term = terms.add(hash);
    if (term == texts.length) {
      texts = Arrays.copyOf(texts, 2 * term);
      lastText = Arrays.copyOf(lastText, 2 * term);
      wordOf = Arrays.copyOf(wordOf, 2 * term);
      detail = Arrays.copyOf(detail, 2 * term);
    }
    if (texts[term] == 0) {
      wordOf[term] = word;
      detail[term] = rest;
    }
    if (lastText[term] != source) {
      lastText[term] = source;
      texts[term] = Math.min(total, texts[term] + count);
    }
    return term;
  }

  private Schema.@Nullable Words choose(int most) {
    int least = leastTexts(most);
    List<Term> chosen = named(0, firstRun, least);
    chosen.addAll(named(firstRun, terms.size(), least));
    List<String> names = new ArrayList<>();
    float[] weights = new float[Math.min(most, chosen.size())];
    for (int t = 0; t < weights.length; t++) {
      names.add(chosen.get(t).name);
      weights[t] =
          rarity(chosen.get(t).texts, total) * (names.get(t).contains("  ") ? APART_WEIGHT : 1);
    }
    return names.isEmpty() ? null : new Schema.Words(names, weights);
  }

  /** The fewest texts that a term must be in for no more than so many to be. */
  private int leastTexts(int most) {
    int[] withCount = new int[total + 2];
    for (int term = 0; term < terms.size(); term++) {
      withCount[texts[term]] += isUseful(term) ? 1 : 0;
    }
    int least = total + 1;
    for (int kept = 0; least > 1 && (kept == 0 || kept + withCount[least - 1] <= most); ) {
      kept += withCount[--least];
    }
    return least;
  }

  private boolean isUseful(int term) {
    return detail[term] < 0
        ? words.get(wordOf[term]).length() <= LONGEST_WORD
        : texts[term] >= FEWEST_TEXTS;
  }

  /** The commonest come first, so that their weights lie together in the cache. */
  private List<Term> named(int from, int to, int least) {
    List<Term> named = new ArrayList<>();
    for (int term = from; term < to; term++) {
      if (texts[term] >= least && isUseful(term)) {
        String word = words.get(wordOf[term]);
        long rest = detail[term];
        String name =
            term >= firstRun
                ? Terms.run(word, (int) (rest >> 32), (int) rest)
                : rest < 0 ? word : words.get((int) rest) + (rest < APART ? " " : "  ") + word;
        named.add(new Term(name, texts[term]));
      }
    }
    named.sort(null);
    return named;
  }

  /** The weight of a word that is in so many of all texts. */
  public static float rarity(double texts, double all) {
    return 1 + RowKernels.log1p((float) ((all - texts) / (texts + 1)));
  }
}
