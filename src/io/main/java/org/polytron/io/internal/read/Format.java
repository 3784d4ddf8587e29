package org.polytron.io.internal.read;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.array.ArrayHeader;
import org.polytron.io.internal.array.NumpyHeader;
import org.polytron.io.internal.columns.ColumnBatches;
import org.polytron.io.internal.csv.CsvTable;
import org.polytron.io.internal.libsvm.LibsvmReader;
import org.polytron.io.internal.records.ArffTable;
import org.polytron.io.internal.records.FastTextTable;
import org.polytron.io.internal.records.JsonLinesTable;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Source;
import org.polytron.io.internal.table.ColumnTable;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.TableSource;

/** The formats of data files. */
enum Format {
  CSV,
  PARQUET,
  JSON_LINES,
  ARFF,
  FASTTEXT,
  LIBSVM,
  ARRAY;

  /** Tells an input's format by its name and its first bytes, and begins any text. */
  static Format of(Input input, ReadOptions options) throws IOException {
    byte[] head = input.head();
    if (ArrayHeader.isIdx(head) || NumpyHeader.begins(head)) {
      return ARRAY;
    } else if (isParquet(head)) {
      return PARQUET;
    } else if (Text.startsWith(head, 0, "\u00d0\u00cf\u0011\u00e0")) {
      throw input.fault(0, Source.WORKBOOK);
    } else if (Text.startsWith(head, 0, "ARROW1")) {
      throw input.fault(
          0, "this is an Arrow or Feather file, which Polytron does not read; save it as Parquet");
    } else if (Text.startsWith(head, 0, "(\u00b5/\u00fd")) {
      throw input.fault(
          0,
          "this is compressed with Zstandard, which Polytron does not read; unpack it, or pipe it in");
    }
    input.beginText(options.encoding());
    head = input.head();
    String extension = input.source.extension();
    boolean delimited = extension.equals("csv") || extension.equals("tsv");
    if (isJson(input, head, extension)) {
      return JSON_LINES;
    } else if (extension.equals("arff") || (!delimited && ArffTable.begins(head))) {
      return ARFF;
    } else if (!delimited && FastTextTable.suits(head, options)) {
      return FASTTEXT;
    }
    return List.of("libsvm", "svm", "svmlight").contains(extension)
            || (!delimited && options.delimiter() == null && LibsvmReader.recognises(head))
        ? LIBSVM
        : CSV;
  }

  /** A table's first column may be named PAR1 too, but then no control character follows. */
  private static boolean isParquet(byte[] head) {
    boolean magic = Text.startsWith(head, 0, "PAR1") || Text.startsWith(head, 0, "PARE");
    for (int at = 0; magic && at < Math.min(head.length, 64); at++) {
      if (head[at] == 0x15 || head[at] == 0) {
        return true;
      }
    }
    return false;
  }

  /** Refuses JSON that is one document. */
  private static boolean isJson(Input input, byte[] head, String extension) {
    String start =
        new String(head, 0, Math.min(head.length, 256), StandardCharsets.ISO_8859_1).stripLeading();
    if (!start.startsWith("{") && !start.startsWith("[")) {
      return extension.equals("jsonl") || extension.equals("ndjson");
    } else if (start.matches("(?s)(\\[\\s*\\{|\\{[ \t]*[\r\n])\\s*\".*")) {
      throw input.fault(
          0,
          "this is one JSON document; save it as JSON Lines, with an object in each line, as pandas does with orient='records', lines=True");
    }
    return extension.contains("json") || start.matches("(?s)\\{\\s*(\"[^\"]*\"\\s*:|}).*");
  }

  boolean isTable() {
    return this != LIBSVM && this != ARRAY;
  }

  /** Opens a table. A later file of a data set is given the first one's heading. */
  TableSource table(Input input, ReadOptions options, @Nullable Heading first) throws IOException {
    Schema.Table model = options.schema() instanceof Schema.Table table ? table : null;
    return switch (this) {
      case PARQUET -> parquet(input, model);
      case JSON_LINES ->
          JsonLinesTable.open(input, first != null ? first.names().list : namesOf(model));
      case ARFF -> ArffTable.open(input);
      case FASTTEXT -> new FastTextTable(input, options);
      default ->
          first == null ? CsvTable.open(input, options) : CsvTable.openLater(input, options, first);
    };
  }

  private static List<String> namesOf(Schema.@Nullable Table model) {
    return model == null ? List.of() : model.columns().stream().map(Schema.Column::name).toList();
  }

  private static TableSource parquet(Input input, Schema.@Nullable Table model) throws IOException {
    ColumnBatches.Parquet reader =
        ServiceLoader.load(ColumnBatches.Parquet.class, Format.class.getClassLoader())
            .findFirst()
            .orElseThrow(() ->
                input.fault(
                    0, "reading Parquet needs org.polytron:polytron-parquet on the class path"));
    try {
      return new ColumnTable(input.source.name(), reader.open(input.channel(), model), true);
    } catch (InvalidDataException e) {
      throw e instanceof MalformedFileException
          ? e
          : input.fault(0, String.valueOf(e.getMessage()));
    }
  }
}
