package org.polytron.io.internal.csv;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A tally of each column: of the first rows, which only propose, or of a pass over the whole file.
 * Plain numbers are tallied only where a decision asks for them, which keeps the pass fast. If one
 * asks for more than this pass took, the survey is not {@link #isFinal final} and another follows.
 */
final class Survey {
  /** How closely a pass looks at a column. Each takes in what those before it do. */
  enum Depth {
    NONE,
    /** The cells that are no plain numbers. */
    WORDS,
    NUMBERS,
    /** How each number is written. */
    SPELLINGS
  }

  /** What the plain numbers show, which no column's tally has. */
  final DecimalSigns signs;

  /** Set once a cell does not fit the plan that this pass makes its rows by. */
  final AtomicBoolean spoilt;

  final TableHead head;
  final List<String> marks;
  final Depth[] depths;
  final Tally[] tallies;

  private final Survey first;
  private final Depth[] asked;

  /** The survey of the first rows. */
  Survey(TableHead head, List<String> marks) {
    this.head = head;
    this.marks = marks;
    this.first = this;
    this.signs = new DecimalSigns();
    this.spoilt = new AtomicBoolean();
    this.depths = new Depth[head.width];
    Arrays.fill(depths, Depth.NUMBERS);
    this.asked = new Depth[head.width];
    Arrays.fill(asked, Depth.NONE);
    this.tallies = new Tally[head.width];
  }

  private Survey(Survey earlier) {
    this.head = earlier.head;
    this.marks = earlier.marks;
    this.first = earlier.first;
    this.signs = new DecimalSigns();
    this.spoilt = new AtomicBoolean();
    this.depths = earlier.asked.clone();
    this.asked = earlier.asked.clone();
    this.tallies = new Tally[head.width];
    for (int j = 0; j < tallies.length; j++) {
      tallies[j] = new Tally(marks, depths[j] == Depth.SPELLINGS);
    }
  }

  /** A view for a file whose column {@code places[j]} is the whole survey's column j, or -1. */
  Survey(Survey whole, TableHead head, int[] places) {
    this.head = head;
    this.marks = whole.marks;
    this.first = whole.first;
    this.signs = whole.signs;
    this.spoilt = whole.spoilt;
    this.depths = new Depth[head.width];
    this.asked = depths;
    this.tallies = new Tally[head.width];
    Arrays.fill(depths, Depth.NONE);
    for (int j = 0; j < places.length; j++) {
      if (places[j] >= 0) {
        depths[places[j]] = whole.depths[j];
        tallies[places[j]] = whole.tallies[j];
      }
    }
  }

  /** An empty survey, for a pass that takes in all that has been asked of this one. */
  Survey next() {
    return new Survey(this);
  }

  boolean isWhole() {
    return first != this;
  }

  boolean isFinal() {
    return isWhole() && Arrays.equals(asked, depths);
  }

  /** A column in the first rows. A repeat or a fraction that it shows holds for the whole file. */
  Tally sample(int column) {
    if (first.tallies[column] == null) {
      first.tallies[column] = head.tally(column, new Tally(marks, false));
    }
    return first.tallies[column];
  }

  /** The best tally at hand of a column's words, without asking for a closer one. */
  Tally peek(int column) {
    return isWhole() && depths[column].compareTo(Depth.NUMBERS) >= 0
        ? tallies[column]
        : sample(column);
  }

  /** A tally that tells the column's kind. That of plain numbers may be of the first rows only. */
  Tally kind(int column) {
    ask(column, Depth.WORDS);
    Tally tally = isWhole() ? tallies[column] : sample(column);
    if (tally.words == 0) {
      return peek(column);
    }
    ask(column, tally.isText() ? Depth.SPELLINGS : Depth.NUMBERS);
    return tally;
  }

  /** A tally of all the column's cells. */
  Tally numbers(int column) {
    ask(column, Depth.NUMBERS);
    return kind(column);
  }

  /** The same with the spelling of each number. */
  Tally spellings(int column) {
    ask(column, Depth.SPELLINGS);
    return isWhole() ? tallies[column] : head.tally(column, new Tally(marks, true));
  }

  /** What these columns show of the decimal mark. */
  DecimalSigns signs(List<Integer> columns) {
    DecimalSigns all = new DecimalSigns();
    all.add(signs);
    for (int column : columns) {
      ask(column, Depth.WORDS);
      all.add(sample(column).signs);
      if (isWhole()) {
        all.add(tallies[column].signs);
      }
    }
    return all;
  }

  private void ask(int column, Depth depth) {
    asked[column] = depth.compareTo(asked[column]) > 0 ? depth : asked[column];
  }
}
