package org.polytron.io;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.text.Text;
import org.polytron.train.InvalidSettingException;

/**
 * How to read a data file. It is immutable: each {@code with} method returns a changed copy. A
 * column is given by its name or by its number, counted from 1.
 */
public final class ReadOptions {
  /** Hears how far a read has come. Calls may come from any thread, but one at a time. */
  @FunctionalInterface
  public interface Progress {
    /** Counts bytes as stored, from 0 again in each pass. The total is -1 for a pipe. */
    void read(long bytes, long total);
  }

  /** Hears of the records that are left out. Calls may come from any thread, but in file order. */
  @FunctionalInterface
  public interface Skipped {
    /**
     * The file's record of this number, from 0, gives no row. No later row has been handed over.
     */
    void skipped(long record, MalformedFileException fault);
  }

  /** What becomes of training labels and categories that differ only in letter case. */
  public enum LetterCase {
    MERGE,
    KEEP
  }

  private @Nullable Schema schema;
  private @Nullable String label;
  private @Nullable String weight;
  private @Nullable String group;
  private List<String> ignored = List.of();
  private List<String> categories = List.of();
  private @Nullable Character delimiter;
  private @Nullable Boolean header;
  private @Nullable Boolean quotes;
  private @Nullable Character decimal;
  private @Nullable Charset encoding;
  private @Nullable List<String> missing;
  private @Nullable Integer indexBase;
  private @Nullable LetterCase letterCase;
  private @Nullable Skipped skipped;
  private List<String> numbers = List.of();
  private List<String> texts = List.of();
  private @Nullable Boolean dayFirst;
  private @Nullable Path labelFile;
  private List<Path> heldOut = List.of();
  private boolean newCategories;
  private List<String> kept = List.of();
  private boolean labelsRequired = true;
  private int threads = Team.allCores();
  private @Nullable Progress progress;
  private @Nullable Consumer<String> notes;
  private Consumer<List<String>> keeper = cells -> {};

  private ReadOptions() {}

  /** For training data: everything is worked out from the file, on all cores. */
  public static ReadOptions defaults() {
    return new ReadOptions();
  }

  /** Reads the file as a model's training data was read; null works it out from the file. */
  public ReadOptions withSchema(@Nullable Schema schema) {
    ReadOptions copy = copy();
    copy.schema = schema;
    return copy;
  }

  /** The column of a table that holds the labels; null works it out. */
  public ReadOptions withLabel(@Nullable String column) {
    ReadOptions copy = copy();
    copy.label = column;
    return copy;
  }

  /** The column of a table that holds each row's weight; null for none. */
  public ReadOptions withWeight(@Nullable String column) {
    ReadOptions copy = copy();
    copy.weight = column;
    return copy;
  }

  /** The column of a table whose equal cells mark rows that validation must not split. */
  public ReadOptions withGroup(@Nullable String column) {
    ReadOptions copy = copy();
    copy.group = column;
    return copy;
  }

  /** Columns of a table to leave out. */
  public ReadOptions withIgnored(List<String> columns) {
    ReadOptions copy = copy();
    copy.ignored = List.copyOf(columns);
    return copy;
  }

  /** Columns of a table to one-hot encode even if they hold numbers. */
  public ReadOptions withCategories(List<String> columns) {
    ReadOptions copy = copy();
    copy.categories = List.copyOf(columns);
    return copy;
  }

  /** Columns of a table to take as numbers, even if they look like ids or categories. */
  public ReadOptions withNumbers(List<String> columns) {
    ReadOptions copy = copy();
    copy.numbers = List.copyOf(columns);
    return copy;
  }

  /** What stands between cells; a space is any run of blanks. Null works it out. */
  public ReadOptions withDelimiter(@Nullable Character delimiter) {
    if (delimiter != null && !Text.isDelimiter(delimiter)) {
      throw new InvalidSettingException(
          "delimiter: expected a tab, a space or an ASCII sign that is no quote and no part of a number, found "
              + Text.quote(delimiter.toString()));
    }
    ReadOptions copy = copy();
    copy.delimiter = delimiter;
    return copy;
  }

  /** Whether a row names a table's columns; null works it out. */
  public ReadOptions withHeader(@Nullable Boolean header) {
    ReadOptions copy = copy();
    copy.header = header;
    return copy;
  }

  /** Whether quotes enclose cells or are plain text; null takes them so unless they look stray. */
  public ReadOptions withQuotes(@Nullable Boolean quotes) {
    ReadOptions copy = copy();
    copy.quotes = quotes;
    return copy;
  }

  /** A table's decimal mark, a point or a comma; null works it out. */
  public ReadOptions withDecimal(@Nullable Character mark) {
    if (mark != null && mark != '.' && mark != ',') {
      throw new InvalidSettingException(
          "decimal: expected '.' or ',', found " + Text.quote(mark.toString()));
    }
    ReadOptions copy = copy();
    copy.decimal = mark;
    return copy;
  }

  /** The encoding of text that has no byte-order mark; null is UTF-8. */
  public ReadOptions withEncoding(@Nullable Charset encoding) {
    ReadOptions copy = copy();
    copy.encoding = encoding;
    return copy;
  }

  /**
   * What marks a missing cell, in place of the usual marks or beside a model's; null for those. An
   * empty cell is always missing, and so are the usual marks among numbers.
   */
  public ReadOptions withMissing(@Nullable List<String> marks) {
    ReadOptions copy = copy();
    copy.missing = marks == null ? null : marks.stream().map(Text::tidy).toList();
    return copy;
  }

  /** The index of a LIBSVM file's first feature, 0 or 1; null works it out. */
  public ReadOptions withIndexBase(@Nullable Integer base) {
    if (base != null && base != 0 && base != 1) {
      throw new InvalidSettingException("index-base: expected 0 or 1, found " + base);
    }
    ReadOptions copy = copy();
    copy.indexBase = base;
    return copy;
  }

  /** Null merges such categories, and refuses such labels as ambiguous. */
  public ReadOptions withLetterCase(@Nullable LetterCase letterCase) {
    ReadOptions copy = copy();
    copy.letterCase = letterCase;
    return copy;
  }

  /** Leaves bad records out of data that is read with a schema; null refuses the file. */
  public ReadOptions withSkipped(@Nullable Skipped listener) {
    ReadOptions copy = copy();
    copy.skipped = listener;
    return copy;
  }

  /** Whether a row without a label is refused, as it is by default. Pass false to predict. */
  public ReadOptions withLabelsRequired(boolean required) {
    ReadOptions copy = copy();
    copy.labelsRequired = required;
    return copy;
  }

  /** Columns of a table to take as text, whatever they look like. */
  public ReadOptions withTexts(List<String> columns) {
    ReadOptions copy = copy();
    copy.texts = List.copyOf(columns);
    return copy;
  }

  /** Whether 1/2/2020 is in February; null works it out, and refuses dates that do not tell. */
  public ReadOptions withDayFirst(@Nullable Boolean dayFirst) {
    ReadOptions copy = copy();
    copy.dayFirst = dayFirst;
    return copy;
  }

  /** The labels of NumPy or IDX rows: an array, or text with one in each line. */
  public ReadOptions withLabelFile(@Nullable Path file) {
    ReadOptions copy = copy();
    copy.labelFile = file;
    return copy;
  }

  /** Files or folders of test data, which are left out if they are among several files to read. */
  public ReadOptions withHeldOut(List<Path> files) {
    ReadOptions copy = copy();
    copy.heldOut = List.copyOf(files);
    return copy;
  }

  /** Whether categories that the given schema lacks are added to it, to go on from its model. */
  public ReadOptions withNewCategories(boolean added) {
    ReadOptions copy = copy();
    copy.newCategories = added;
    return copy;
  }

  /**
   * Hands over these columns' cells, such as an id, for each record of data that is read with a
   * schema. Calls come in file order, before the row is handed over, and also for a record that is
   * skipped.
   */
  public ReadOptions withKept(List<String> columns, Consumer<List<String>> listener) {
    ReadOptions copy = copy();
    copy.kept = List.copyOf(columns);
    copy.keeper = listener;
    return copy;
  }

  /** The most threads to use. The data does not depend on it. */
  public ReadOptions withThreads(int threads) {
    if (threads < 1) {
      throw new InvalidSettingException("threads: expected 1 or more, found " + threads);
    }
    ReadOptions copy = copy();
    copy.threads = threads;
    return copy;
  }

  /** Hears, a line each, which column is the label and what was encoded, missing or ignored. */
  public ReadOptions withNotes(Consumer<String> listener) {
    ReadOptions copy = copy();
    copy.notes = listener;
    return copy;
  }

  public ReadOptions withProgress(Progress listener) {
    ReadOptions copy = copy();
    copy.progress = listener;
    return copy;
  }

  public @Nullable Schema schema() {
    return schema;
  }

  public @Nullable String label() {
    return label;
  }

  public @Nullable String weight() {
    return weight;
  }

  public @Nullable String group() {
    return group;
  }

  public List<String> ignored() {
    return ignored;
  }

  public List<String> categories() {
    return categories;
  }

  public @Nullable Character delimiter() {
    return delimiter;
  }

  public @Nullable Boolean header() {
    return header;
  }

  public @Nullable Boolean quotes() {
    return quotes;
  }

  public @Nullable Character decimal() {
    return decimal;
  }

  public @Nullable Charset encoding() {
    return encoding;
  }

  public @Nullable List<String> missing() {
    return missing;
  }

  public @Nullable Integer indexBase() {
    return indexBase;
  }

  public @Nullable LetterCase letterCase() {
    return letterCase;
  }

  public @Nullable Skipped skipped() {
    return skipped;
  }

  public List<String> numbers() {
    return numbers;
  }

  public List<String> texts() {
    return texts;
  }

  public @Nullable Boolean dayFirst() {
    return dayFirst;
  }

  public @Nullable Path labelFile() {
    return labelFile;
  }

  public List<Path> heldOut() {
    return heldOut;
  }

  public boolean newCategories() {
    return newCategories;
  }

  public List<String> kept() {
    return kept;
  }

  public boolean labelsRequired() {
    return labelsRequired;
  }

  public int threads() {
    return threads;
  }

  public @Nullable Progress progress() {
    return progress;
  }

  /** Passes a record's cells on to the listener of {@link #withKept}. */
  public void keep(List<String> cells) {
    keeper.accept(cells);
  }

  /** Passes a line on to the listener of {@link #withNotes}. */
  public void note(String note) {
    if (notes != null) {
      notes.accept(note);
    }
  }

  private ReadOptions copy() {
    ReadOptions copy = new ReadOptions();
    copy.schema = schema;
    copy.label = label;
    copy.weight = weight;
    copy.group = group;
    copy.ignored = ignored;
    copy.categories = categories;
    copy.labelsRequired = labelsRequired;
    copy.delimiter = delimiter;
    copy.header = header;
    copy.quotes = quotes;
    copy.decimal = decimal;
    copy.encoding = encoding;
    copy.missing = missing;
    copy.indexBase = indexBase;
    copy.letterCase = letterCase;
    copy.skipped = skipped;
    copy.numbers = numbers;
    copy.threads = threads;
    copy.progress = progress;
    copy.notes = notes;
    copy.dayFirst = dayFirst;
    copy.labelFile = labelFile;
    copy.heldOut = heldOut;
    copy.newCategories = newCategories;
    copy.kept = kept;
    copy.keeper = keeper;
    copy.texts = texts;
    return copy;
  }
}
