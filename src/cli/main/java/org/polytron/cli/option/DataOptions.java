package org.polytron.cli.option;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.ReadOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what the columns of training data mean, as a mixin. */
public final class DataOptions {
  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description =
          "The column of the labels, by name or by number from 1. Default: the one named label,"
              + " class or target; else the last, or a first column that is the only text.")
  @Nullable String label;

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns to leave out.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--categorical",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns to one-hot encode even though they hold numbers.")
  List<String> categorical = new ArrayList<>();

  @Option(
      names = "--numeric",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns to take as numbers even though they look like ids or categories.")
  List<String> numeric = new ArrayList<>();

  @Option(
      names = "--text",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns to read as text even though they look like ids or categories.")
  List<String> texts = new ArrayList<>();

  @Option(
      names = "--letter-case",
      paramLabel = "merge|keep",
      description =
          "Whether labels and categories that differ only in letter case are one. Default: such"
              + " categories are, and such labels are refused.")
  ReadOptions.@Nullable LetterCase letterCase;

  @Option(
      names = "--weight",
      paramLabel = "COLUMN",
      description = "The column of each row's weight. Default: every row weighs 1.")
  public @Nullable String weight;

  @Option(
      names = "--group",
      paramLabel = "COLUMN",
      description =
          "The column that names each row's group, such as a patient. Validation keeps a group's rows together. It is not a feature.")
  public @Nullable String group;

  @Mixin LayoutOptions layout = new LayoutOptions();

  /** The file that has the labels of the training rows, if one is named. */
  public @Nullable Path labelFile() {
    return layout.labelFile;
  }

  /**
   * Reads training data, less any of the files that are scored; with a schema, as data for that
   * model.
   */
  public Dataset read(
      List<Path> files, @Nullable Schema schema, DataReader reader, @Nullable Path... scored)
      throws IOException {
    return reader.read(
        files,
        layout
            .readOptions()
            .withSchema(schema)
            .withHeldOut(Stream.of(scored).filter(Objects::nonNull).toList())
            .withLabel(label)
            .withIgnored(ignored)
            .withCategories(categorical)
            .withNumbers(numeric)
            .withTexts(texts)
            .withNewCategories(schema != null)
            .withLetterCase(letterCase)
            .withWeight(weight)
            .withGroup(group));
  }

  /** Reads test or validation data. Of the options it needs only what the schema does not hold. */
  public Dataset readLike(Path file, @Nullable Path labels, Schema schema, DataReader reader)
      throws IOException {
    return reader.read(
        List.of(file),
        ReadOptions.defaults()
            .withSchema(schema)
            .withEncoding(layout.charset())
            .withLabelFile(labels));
  }
}
