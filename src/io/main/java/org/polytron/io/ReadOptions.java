package org.polytron.io;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.parallel.Team;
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

  private @Nullable Schema schema;
  private @Nullable String label;
  private @Nullable String weight;
  private @Nullable String group;
  private List<String> ignored = List.of();
  private List<String> categories = List.of();
  private boolean labelsRequired = true;
  private int threads = Team.allCores();
  private @Nullable Progress progress;
  private @Nullable Consumer<String> notes;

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

  /** Whether a row without a label is refused, as it is by default. Pass false to predict. */
  public ReadOptions withLabelsRequired(boolean required) {
    ReadOptions copy = copy();
    copy.labelsRequired = required;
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

  /** Hears, a line each, which column is the label and what was encoded, imputed or ignored. */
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

  public boolean labelsRequired() {
    return labelsRequired;
  }

  public int threads() {
    return threads;
  }

  public @Nullable Progress progress() {
    return progress;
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
    copy.threads = threads;
    copy.progress = progress;
    copy.notes = notes;
    return copy;
  }
}
