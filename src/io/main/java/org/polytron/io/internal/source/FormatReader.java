package org.polytron.io.internal.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.Text;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;

/** Reads files of one format: one in pieces, or one or more whole. */
public abstract class FormatReader implements Input.Framing {
  public static final String NO_ROWS = "there are no rows of data";

  /** A streamed piece is this many chunks. */
  private static final int PIECE_CHUNKS = 32;

  /** With fewer rows than this, a class for each may be meant. */
  private static final int FEW_ROWS = 10;

  /** More fractions than this, with few rows each, are measurements. */
  private static final int MANY_LABELS = 64;

  public final ReadOptions options;

  /** The file at hand. Between passes it is the first. */
  public Input input;

  private final Formats.Family family;
  private List<Path> later = List.of();

  /** The records of this pass so far, with those that were skipped. */
  long records;

  protected FormatReader(Input input, ReadOptions options, Formats.Family family) {
    this.family = family;
    this.input = input;
    this.options = options;
  }

  /** A parser for one thread. */
  protected abstract RowParser parser(RowsBuilder target);

  /** The schema of rows that are at most this wide. */
  protected abstract Schema schema(int features);

  /** Checks the end of a whole pass, and says in notes what was done to the data. */
  protected abstract void conclude(long rows);

  /** Starts a pass at the first row. */
  protected Pipeline begin() throws IOException {
    return new Pipeline(input, this, options.threads(), 0);
  }

  /** Goes on at the first row of a later file, which is now the input. */
  protected Pipeline beginLater() throws IOException {
    return new Pipeline(input, this, options.threads(), 0);
  }

  /** Ends one file's share of a pass. */
  protected void endFile() {}

  protected final long records() {
    return records;
  }

  /** Reads this file, and then some more, as one data set. */
  public final Dataset read(List<Path> more) throws IOException {
    later = more;
    return read();
  }

  protected Dataset read() throws IOException {
    return finish(pass());
  }

  /** Reads all rows, in one pass. */
  protected final Dataset pass() throws IOException {
    records = 0;
    RowsBuilder builder = builder();
    Input first = input;
    try {
      begin().run(Integer.MAX_VALUE, () -> parser(builder));
      endFile();
      for (Path file : later) {
        try (Source source = new Source(file, options)) {
          Formats.Opened next = Formats.open(source, options);
          input = next.input();
          if (next.family() != family || (input.records == null) != (first.records == null)) {
            throw input.fault(0, "its format is not that of " + first.source.name());
          }
          beginLater().run(Integer.MAX_VALUE, () -> parser(builder));
          endFile();
        }
      }
    } finally {
      input = first;
    }
    return build(builder);
  }

  /** Checks the data of the last pass. */
  protected final Dataset finish(Dataset data) {
    end(data.rows());
    if (options.schema() == null && options.labelsRequired()) {
      checkTrainable(data);
    }
    return data;
  }

  public final void stream(Consumer<Dataset> consumer) throws IOException {
    Pipeline pipeline = begin();
    long rows = 0;
    while (input.hasMore()) {
      RowsBuilder builder = builder();
      pipeline.run(PIECE_CHUNKS, () -> parser(builder));
      Dataset piece = build(builder);
      rows += piece.rows();
      if (piece.rows() > 0) {
        consumer.accept(piece);
      }
    }
    endFile();
    end(rows);
  }

  private RowsBuilder builder() {
    RowsBuilder builder = new RowsBuilder().allowMissing();
    if (options.schema() == null) {
      builder.lean();
    }
    if (options.letterCase() == ReadOptions.LetterCase.MERGE) {
      builder.mergeCase();
    }
    return builder;
  }

  /** The schema that was given, or what this reader has added to it. */
  protected @Nullable Schema givenSchema() {
    return options.schema();
  }

  private Dataset build(RowsBuilder builder) {
    Schema given = givenSchema();
    try {
      return builder.build(given != null ? given : schema(builder.features()));
    } catch (InvalidDataException e) {
      throw input.fault(0, String.valueOf(e.getMessage()));
    }
  }

  private void end(long rows) {
    conclude(rows);
    if (records == 0) {
      throw input.fault(0, NO_ROWS);
    }
  }

  /** Refuses labels that nothing can be learnt from. */
  protected void checkTrainable(Dataset data) {
    if (data.labels().size() == 1) {
      throw labelFault(
          "every row has the label "
              + Text.quote(data.labels().get(0))
              + ", and training needs more than one class");
    }
    if (data.labels().size() == data.rows() && data.rows() >= FEW_ROWS) {
      throw labelFault(
          "each of the "
              + data.rows()
              + " rows has a label of its own, which makes it an id or a measurement, not a class");
    }
    if (data.labels().size() > Math.max(MANY_LABELS, data.rows() / 5)
        && mostlyFractions(data.labels())) {
      throw labelFault(
          "the labels are " + data.labels().size() + " different measurements, not classes");
    }
    if (options.letterCase() == null) {
      checkLetterCase(data.labels());
    }
  }

  private static boolean mostlyFractions(List<String> labels) {
    int fractions = 0;
    for (String label : labels) {
      fractions += Notation.value(label) % 1 != 0 && !Double.isNaN(Notation.value(label)) ? 1 : 0;
    }
    return 2 * fractions > labels.size();
  }

  private void checkLetterCase(List<String> labels) {
    Map<String, String> byLetters = new HashMap<>();
    List<String> twins = new ArrayList<>();
    for (String label : labels) {
      String twin = byLetters.putIfAbsent(Labels.caselessKey(label), label);
      if (twin != null) {
        twins.add(Text.quote(twin) + " and " + Text.quote(label));
      }
    }
    if (!twins.isEmpty()) {
      throw input.fault(
          0,
          "the labels "
              + Text.list(twins)
              + " differ only in letter case or width; make them one class with --letter-case merge, or"
              + " keep them apart with --letter-case keep");
    }
  }

  protected MalformedFileException labelFault(String reason) {
    return input.fault(0, reason);
  }

  /** Refuses what only a table can meet, for a format that has no named columns. */
  protected final void checkNeedsNoColumns(String format) {
    if (options.schema() instanceof Schema.Table table) {
      for (Schema.Column column : table.columns()) {
        if (!column.isNumber() && !(column.content() instanceof Schema.Numbers)) {
          throw input.fault(
              0,
              "the model needs the text column "
                  + Text.quote(column.name())
                  + ", which "
                  + format
                  + " data cannot hold; give it CSV");
        }
      }
    }
    boolean namesColumns =
        options.label() != null
            || options.weight() != null
            || options.group() != null
            || !options.ignored().isEmpty()
            || !options.numbers().isEmpty()
            || !options.texts().isEmpty()
            || !options.categories().isEmpty();
    if ((namesColumns && options.schema() == null) || !options.kept().isEmpty()) {
      throw input.fault(0, "columns can be chosen only in CSV, and this is " + format + " data");
    }
  }

  protected final void note(String note) {
    options.note(input.source.name() + ": " + note);
  }
}
