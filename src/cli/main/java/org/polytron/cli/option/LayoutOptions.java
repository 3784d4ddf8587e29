package org.polytron.cli.option;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.polytron.io.ReadOptions;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Option;

/** The options that overrule what a data file seems to be like, as a mixin. */
final class LayoutOptions {
  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What stands between CSV cells: a character, tab or space. Default: detected.")
  @Nullable String delimiter;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether a row names the CSV columns. Default: detected.")
  @Nullable Boolean header;

  @Option(
      names = "--quotes",
      negatable = true,
      description = "Whether quotes enclose CSV cells. Default: they do, unless they look stray.")
  @Nullable Boolean quotes;

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "The decimal mark in CSV: point or comma. Default: detected.")
  @Nullable String decimal;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description =
          "The encoding of text with no byte-order mark, such as windows-1252. Default: UTF-8.")
  @Nullable String encoding;

  @Option(
      names = "--missing",
      paramLabel = "MARK",
      split = ",",
      description =
          "What marks a missing CSV cell, besides an empty one. Default: ?, NA, NULL and the like.")
  @Nullable List<String> missing;

  @Option(
      names = "--index-base",
      paramLabel = "0|1",
      description =
          "The index of the first LIBSVM feature. Default: 0 if training data has one, else 1.")
  @Nullable Integer indexBase;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description =
          "Whether a date such as 1/2/2020 has its day or its month first. Default: detected.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description = "The labels of a .npy file's rows: a .npy file, or text with one in each line.")
  @Nullable Path labelFile;

  /** The ways to write a date whose year comes last. */
  enum DateOrder {
    DMY,
    MDY
  }

  ReadOptions readOptions() {
    return ReadOptions.defaults()
        .withDelimiter(character("delimiter", delimiter))
        .withHeader(header)
        .withQuotes(quotes)
        .withDecimal(character("decimal", decimal))
        .withEncoding(charset())
        .withMissing(missing)
        .withIndexBase(indexBase)
        .withLabelFile(labelFile)
        .withDayFirst(dateOrder == null ? null : Boolean.valueOf(dateOrder == DateOrder.DMY));
  }

  @Nullable Charset charset() {
    try {
      return encoding == null ? null : Charset.forName(encoding);
    } catch (IllegalArgumentException _) {
      throw new InvalidSettingException(
          "encoding: expected a name such as windows-1252, Shift_JIS or UTF-16LE, found '"
              + encoding
              + "'");
    }
  }

  /** A character, or the name of one that is awkward in a shell. */
  private static @Nullable Character character(String option, @Nullable String given) {
    if (given == null) {
      return null;
    }
    String text =
        switch (given.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "space" -> " ";
          case "comma" -> ",";
          case "semicolon" -> ";";
          case "point" -> ".";
          default -> given;
        };
    if (text.length() != 1) {
      throw new InvalidSettingException(option + ": expected one character, found '" + given + "'");
    }
    return text.charAt(0);
  }
}
