package org.polytron.io.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.csv.ColumnSample;
import org.polytron.io.internal.csv.Notation;

/** Reads one file of one format, whole or in pieces. */
public abstract class FormatReader implements Input.Framing {
  public static final String NO_ROWS = "there are no rows of data";

  /** A streamed piece is this many chunks. */
  private static final int PIECE_CHUNKS = 32;

  /** With fewer rows than this, a class for each may be meant. */
  private static final int FEW_ROWS = 10;

  /** A label this many times rarer than one with the same letters is taken for a slip. */
  private static final int TYPO_RATIO = 20;

  /** Thrown by a parser when a record proves wrong what was assumed from the head. */
  public static final class Surprise extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  public final Input input;
  public final ReadOptions options;

  public FormatReader(Input input, ReadOptions options) {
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

  public Dataset read() throws IOException {
    Dataset data = piece(begin(), Integer.MAX_VALUE);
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
      Dataset piece = piece(pipeline, PIECE_CHUNKS);
      rows += piece.rows();
      if (piece.rows() > 0) {
        consumer.accept(piece);
      }
    }
    end(rows);
  }

  private Dataset piece(Pipeline pipeline, int chunks) throws IOException {
    RowsBuilder builder = new RowsBuilder().allowMissing();
    if (options.schema() == null) {
      builder.lean();
    }
    pipeline.run(chunks, () -> parser(builder));
    try {
      return builder.build(
          options.schema() != null ? options.schema() : schema(builder.features()));
    } catch (InvalidDataException e) {
      throw input.fault(0, String.valueOf(e.getMessage()));
    }
  }

  private void end(long rows) {
    conclude(rows);
    if (rows == 0) {
      throw input.fault(0, NO_ROWS);
    }
  }

  /** Refuses labels that nothing can be learnt from. */
  public void checkTrainable(Dataset data) {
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
    if (data.labels().size() > Math.max(2 * ColumnSample.FEW, data.rows() / 5)
        && mostlyFractions(data.labels())) {
      throw labelFault(
          "the labels are " + data.labels().size() + " different measurements, not classes");
    }
    checkSpellings(data);
  }

  private static boolean mostlyFractions(List<String> labels) {
    int fractions = 0;
    for (String label : labels) {
      fractions += Notation.readings(label) != 0 && !Notation.isWhole(label) ? 1 : 0;
    }
    return 2 * fractions > labels.size();
  }

  private void checkSpellings(Dataset data) {
    Map<String, Integer> byLetters = new HashMap<>();
    long[] counts = null;
    for (int k = 0; k < data.labels().size(); k++) {
      String letters = letters(data.labels().get(k));
      Integer twin = letters.length() > 2 ? byLetters.putIfAbsent(letters, k) : null;
      if (twin != null) {
        counts = counts == null ? data.classCounts() : counts;
        checkSpelling(data.labels(), counts, k, twin);
        checkSpelling(data.labels(), counts, twin, k);
      }
    }
  }

  /** A label less its letter case, its letters' width and any last period. */
  private static String letters(String label) {
    boolean ascii = label.getBytes(UTF_8).length == label.length();
    String plain = ascii ? label : Normalizer.normalize(label, Normalizer.Form.NFKC);
    return plain
        .substring(0, plain.length() - (plain.endsWith(".") ? 1 : 0))
        .toLowerCase(Locale.ROOT);
  }

  private void checkSpelling(List<String> labels, long[] counts, int rare, int common) {
    if (counts[rare] * TYPO_RATIO <= counts[common]) {
      throw input.fault(
          0,
          "the label "
              + Text.quote(labels.get(rare))
              + " in "
              + Text.count(counts[rare], "row")
              + " looks like a slip for "
              + Text.quote(labels.get(common))
              + " in "
              + counts[common]
              + "; spell them alike, or give the class a name of its own");
    }
  }

  protected MalformedFileException labelFault(String reason) {
    return input.fault(0, reason);
  }

  /** Refuses what only a table can meet, for a format that has no named columns. */
  protected final void checkNeedsNoColumns(String format) {
    if (options.schema() instanceof Schema.Table table) {
      for (Schema.Column column : table.columns()) {
        if (!column.categories().isEmpty()) {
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
            || !options.categories().isEmpty();
    if (namesColumns && options.schema() == null) {
      throw input.fault(0, "columns can be chosen only in CSV, and this is " + format + " data");
    }
  }

  protected final void note(String note) {
    options.note(input.source.name() + ": " + note);
  }
}
