package org.polytron.internal.text;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;

/**
 * Turns text into tf-idf features. Its words and pairs have one fixed length together, and so have
 * its runs of letters. Threads may share an instance.
 */
public final class TextFeatures {
  /** The runs' share of a text's squared length. */
  private static final double RUN_SHARE = 0.4;

  private final HashNumbers terms = new HashNumbers();
  private final float[] weights;
  private final int firstRun;

  /** The runs of each known word that has been met. */
  private final AtomicReferenceArray<int @Nullable []> runs;

  public TextFeatures(Schema.Words words) {
    this.weights = words.weights();

    for (String term : words.parts()) {
      terms.add(Terms.hash(term));
    }
    this.firstRun = Terms.firstRun(words);
    this.runs = new AtomicReferenceArray<>(weights.length);
  }

  /** Adds the features of a text. */
  public void add(String cell, int firstFeature, CellRow row) {
    TermCounts counts = row.terms();
    counts.reserve(weights.length);
    count(cell, counts);
    int start = row.count;
    counts.drain(weights, firstFeature, row);
    int split = start;
    while (split < row.count && row.indices[split] < firstFeature + firstRun) {
      split++;
    }
    normalise(row.values, start, split, 1 - RUN_SHARE);
    normalise(row.values, split, row.count, RUN_SHARE);
  }

  private void count(String text, TermCounts counts) {
    Tokens tokens = counts.tokens;
    tokens.split(text);
    long before = 0;
    long previous = Terms.START;
    for (int w = 0; w < tokens.count; w++) {
      long hash = Terms.word(tokens, w);
      int word = terms.find(hash);
      counts.add(word);
      counts.add(terms.find(Terms.pair(previous, hash)));
      if (w > 0) {

        counts.add(terms.find(Terms.pair(Terms.pair(before, Terms.START), hash)));
      }
      before = previous;
      previous = hash;
      if (word < 0) {
        Terms.runs(tokens, w, (run, from, to) -> counts.add(terms.find(run)));
      } else {
        for (int run : runsOf(word, tokens, w)) {
          counts.add(run);
        }
      }
    }
  }

  private int[] runsOf(int word, Tokens tokens, int w) {
    int[] known = runs.get(word);
    if (known == null) {
      IntStream.Builder found = IntStream.builder();
      Terms.runs(tokens, w, (run, from, to) -> found.add(terms.find(run)));
      known = found.build().toArray();
      runs.set(word, known);
    }
    return known;
  }

  /** Values are rounded to float, so that no block keeps digits that mean nothing. */
  private static void normalise(double[] values, int from, int to, double squaredLength) {
    double squares = 0;
    for (int p = from; p < to; p++) {
      squares += values[p] * values[p];
    }
    double factor = Math.sqrt(squaredLength / squares);
    for (int p = from; p < to; p++) {
      values[p] = (float) (values[p] * factor);
    }
  }
}
