package org.polytron.io.internal.source;

import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.array.ArrayHeader;
import org.polytron.io.internal.array.ArrayReader;
import org.polytron.io.internal.array.NumpyHeader;
import org.polytron.io.internal.csv.CsvReader;
import org.polytron.io.internal.libsvm.LibsvmReader;
import org.polytron.io.internal.records.ArffRecords;
import org.polytron.io.internal.records.RecordStream;
import org.polytron.io.internal.records.Records;
import org.polytron.io.internal.records.TextLines;

/** Tells a file's format, and opens it. Tables with types of their own are all read as CSV is. */
public final class Formats {
  static final String WORKBOOK =
      "this is an Excel or OpenDocument workbook, which Polytron does not read; save the sheet as CSV (UTF-8)";

  private static final String PARQUET = "PAR1";
  private static final String OLD_WORKBOOK = "\u00d0\u00cf\u0011\u00e0";

  /** What reads an input. */
  public enum Family {
    TABLE,
    LIBSVM,
    ARRAY
  }

  record Opened(Family family, Input input) {}

  private Formats() {}

  public static FormatReader reader(Source source, ReadOptions options) throws IOException {
    Opened opened = open(source, options);
    if (options.labelFile() != null && opened.family != Family.ARRAY) {
      throw opened.input.fault(
          0,
          "--labels is for NumPy and IDX rows; a table's labels are in a column, which --label names");
    }
    return switch (opened.family) {
      case TABLE -> new CsvReader(opened.input, options);
      case LIBSVM -> new LibsvmReader(opened.input, options);
      case ARRAY -> new ArrayReader(opened.input, options);
    };
  }

  static boolean isBinary(byte[] head) {
    return ArrayHeader.isIdx(head) || NumpyHeader.begins(head) || Text.startsWith(head, 0, PARQUET);
  }

  static Opened open(Source source, ReadOptions options) throws IOException {
    Input input = new Input(source);
    byte[] head = input.head();
    String extension = source.extension();
    boolean delimited = extension.equals("csv") || extension.equals("tsv");
    if (ArrayHeader.isIdx(head) || NumpyHeader.begins(head)) {
      return new Opened(Family.ARRAY, input);
    } else if (Text.startsWith(head, 0, OLD_WORKBOOK)) {
      throw input.fault(0, WORKBOOK);
    } else if (Text.startsWith(head, 0, "ARROW1")) {
      throw input.fault(
          0, "this is an Arrow or Feather file, which Polytron does not read; save it as Parquet");
    } else if (isParquet(head)) {
      return typed(input, parquet(input));
    }
    input.beginText(options.encoding());
    head = input.head();
    if (extension.equals("arff") || (!delimited && ArffRecords.begins(head))) {
      return typed(input, new ArffRecords(input));
    } else if (!delimited && TextLines.suit(head, options)) {
      return typed(input, new TextLines(input, options));
    }
    boolean libsvm =
        List.of("libsvm", "svm", "svmlight").contains(extension)
            || (!delimited && options.delimiter() == null && LibsvmReader.recognises(head));
    return new Opened(libsvm ? Family.LIBSVM : Family.TABLE, input);
  }

  /** A table's first column may be named PAR1 too, but then no control character follows. */
  private static boolean isParquet(byte[] head) {
    return (Text.startsWith(head, 0, PARQUET) || Text.startsWith(head, 0, "PARE"))
        && IntStream.range(0, Math.min(head.length, 64))
            .anyMatch(at -> head[at] == 0x15 || head[at] == 0);
  }

  private static Records parquet(Input input) throws IOException {
    Records.Parquet reader =
        ServiceLoader.load(Records.Parquet.class, Formats.class.getClassLoader())
            .findFirst()
            .orElseThrow(() ->
                input.fault(
                    0, "reading Parquet needs org.polytron:polytron-parquet on the class path"));
    try {
      return reader.open(input.channel());
    } catch (InvalidDataException e) {
      throw e instanceof MalformedFileException
          ? e
          : input.fault(0, String.valueOf(e.getMessage()));
    }
  }

  private static Opened typed(Input input, Records records) throws IOException {
    Source source = input.source;
    return new Opened(
        Family.TABLE,
        new Input(source, again -> new RecordStream(source.name(), records, again), records));
  }
}
