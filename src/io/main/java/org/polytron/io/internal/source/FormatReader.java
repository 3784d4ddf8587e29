package org.polytron.io.internal.source;

import java.io.IOException;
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
import org.polytron.internal.rows.Labels;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;

/** Makes a data set of some files of one format: whole, or in pieces. */
public abstract class FormatReader {
  public static final String NO_ROWS = "there are no rows of data";

  /** With fewer rows than this, a class for each may be meant. */
  private static final int FEW_ROWS = 10;

  /** More fractions than this, with few rows each, are measurements. */
  private static final int MANY_LABELS = 64;

  public final ReadOptions options;

  /** The data as messages name it. */
  private final String name;

  protected FormatReader(String name, ReadOptions options) {
    this.name = name;
    this.options = options;
  }

  /** Reads all rows once; see {@link Pipeline#run}. */
  protected abstract void pass(RowCollector rows, @Nullable Runnable pause) throws IOException;

  /** The schema of training rows that are at most this wide. */
  protected abstract Schema schema(int features);

  /** Says in notes what was done to the data. */
  protected abstract void conclude();

  /** Reads all rows as one data set. */
  public Dataset read() throws IOException {
    RowCollector rows = new RowCollector(options);
    pass(rows, null);
    return finish(rows);
  }

  /** Hands all rows over in pieces, on the calling thread. */
  public void stream(Consumer<Dataset> consumer) throws IOException {
    RowCollector rows = new RowCollector(options);
    pass(
        rows,
        () -> {
          Dataset piece = take(rows);
          if (piece.rows() > 0) {
            consumer.accept(piece);
          }
        });
    end(rows);
  }

  /** Checks the rows of the last pass. */
  protected final Dataset finish(RowCollector rows) {
    Dataset data = take(rows);
    end(rows);
    if (options.schema() == null && options.labelsRequired()) {
      checkTrainable(data);
    }
    return data;
  }

  /** The schema that was given, or what this reader has added to it. */
  protected @Nullable Schema givenSchema() {
    return options.schema();
  }

  private Dataset take(RowCollector rows) {
    Schema given = givenSchema();
    try {
      return rows.take(given != null ? given : schema(rows.features()));
    } catch (InvalidDataException e) {
      throw fault(String.valueOf(e.getMessage()));
    }
  }

  private void end(RowCollector rows) {
    conclude();
    if (rows.records() == 0) {
      throw fault(NO_ROWS);
    }
  }

  protected final MalformedFileException fault(String reason) {
    return new MalformedFileException(name, 0, reason);
  }

  /** Whether labels that differ only in letter case are known to be meant so. */
  protected boolean declaresLabels() {
    return false;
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
    if (options.letterCase() == null && !declaresLabels()) {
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
      throw fault(
          "the labels "
              + Text.list(twins)
              + " differ only in letter case or width; make them one class with --letter-case merge, or"
              + " keep them apart with --letter-case keep");
    }
  }

  protected MalformedFileException labelFault(String reason) {
    return fault(reason);
  }

  /** Refuses what only a table can meet, for a format that has no named columns. */
  protected final void checkNeedsNoColumns(String format) {
    if (options.schema() instanceof Schema.Table table) {
      for (Schema.Column column : table.columns()) {
        if (!column.isNumber() && !(column.content() instanceof Schema.Numbers)) {
          throw fault(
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
      throw fault("columns can be chosen only in a table, and this is " + format + " data");
    }
  }

  protected final void note(String note) {
    options.note(name + ": " + note);
  }
}
