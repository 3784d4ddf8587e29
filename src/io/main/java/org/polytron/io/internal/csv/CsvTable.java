package org.polytron.io.internal.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.Survey;
import org.polytron.io.internal.table.TableSource;
import org.polytron.io.internal.table.TextTable;

/** Delimited text, with its dialect and its header found. */
public final class CsvTable extends TextTable {
  final TableHead tableHead;

  /** Whether a row like the header is a repeat of it. A lone column's name may be a value too. */
  final boolean skipsHeaders;

  /** In the last pass: the rows that repeat the header, and those of empty cells. */
  final AtomicLong headers = new AtomicLong();

  final AtomicLong empties = new AtomicLong();

  private final ReadOptions options;

  /** What found the header, and may yet think again. */
  private final @Nullable HeaderGuess guess;

  private boolean keptEmpties;

  private CsvTable(
      Input input, byte[] head, TableHead found, ReadOptions options, @Nullable HeaderGuess guess) {
    super(input, head, found.above.end(), found.above.lines());
    this.tableHead = found;
    this.options = options;
    this.guess = guess;
    this.skipsHeaders =
        found.width > 1
            || found.header.isEmpty()
            || !(options.schema() instanceof Schema.Table model)
            || model.columns().size() != 1
            || CellDecoder.of(model)[0].category(found.header.get(0), true) < 0;
  }

  /**
   * A file whose dialect is a model's, if the options have one, or else what its first rows show.
   */
  public static CsvTable open(Input input, ReadOptions given) {
    byte[] head = input.head();
    ReadOptions options = withModelQuotes(given);
    if (options.schema() instanceof Schema.Table model) {
      return new CsvTable(
          input, head, new ModelHead(input, options, model).find(head), options, null);
    }
    HeaderGuess guess =
        new HeaderGuess(
            input,
            options,
            Objects.requireNonNullElse(options.missing(), Schema.Layout.USUAL.missing()));
    return new CsvTable(
        input, head, guess.propose(CsvSample.of(input, head, options)).head(), options, guess);
  }

  /** A later file of one data set. */
  public static CsvTable openLater(Input input, ReadOptions given, Heading first) {
    ReadOptions options = withModelQuotes(given);
    return new CsvTable(input, input.head(), LaterHead.find(input, options, first), options, null);
  }

  private static ReadOptions withModelQuotes(ReadOptions given) {
    return given.quotes() == null && given.schema() instanceof Schema.Table model
        ? given.withQuotes(model.layout().quotes())
        : given;
  }

  @Override
  public Heading heading() {
    return tableHead.heading;
  }

  @Override
  public Survey glance(List<String> marks) {
    return tableHead.glance(marks);
  }

  @Override
  public TableSource revised(Survey whole) {
    TableHead sure =
        guess == null
            ? tableHead
            : guess.confirm(new HeaderGuess.Reading(tableHead, whole), headers.get()).head();
    return sure.header.size() == tableHead.header.size()
        ? this
        : new CsvTable(input, head, sure, options, null);
  }

  @Override
  public boolean mayShowMarkLater() {
    return !tableHead.sample.whole && input.source.isFile();
  }

  CsvCells cells() {
    return new CsvCells(tableHead.sample.delimiter, options.quotes(), tableHead.width);
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return cells().lastRecordEnd(bytes, length);
  }

  @Override
  protected Parser parser(Pass pass) {
    return new CsvParser(this, pass);
  }

  @Override
  public void read(Pass pass) throws IOException {
    tableHead.checkEncoding(input, head);
    headers.set(0);
    empties.set(0);
    keptEmpties = pass.rows() == Pass.Rows.ALL;
    super.read(pass);
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (tableHead.titles > 0) {
      notes.add("skipped " + Text.count(tableHead.titles, "line") + " above the table");
    }
    if (headers.get() > 0) {
      notes.add("skipped " + Text.count(headers.get(), "repeat") + " of the header");
    }
    if (empties.get() > 0) {
      notes.add(
          (keptEmpties ? "kept " : "skipped ")
              + Text.count(empties.get(), "row")
              + " of empty cells");
    }
    if (tableHead.header.isEmpty()) {
      notes.add("there is no header: the first row is data");
    } else if (Notation.readings(tableHead.header.get(tableHead.width / 2)) != 0) {
      notes.add("the first row is taken as a header whose names are numbers");
    } else if (options.schema() instanceof Schema.Table model && !model.layout().header()) {
      notes.add("the first row is taken as a header, and the columns are matched by place");
    }
    return notes;
  }
}
