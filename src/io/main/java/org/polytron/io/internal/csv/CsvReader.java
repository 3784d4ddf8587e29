package org.polytron.io.internal.csv;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.Text;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Formats;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Pipeline;
import org.polytron.io.internal.source.RowParser;
import org.polytron.io.internal.source.Source;

/**
 * Reads a table. With a schema, that is one pass by the model's decisions. For training, the first
 * rows propose a plan; a pass makes rows by it and surveys the whole file; and if the survey leads
 * to another plan, the rows are made again.
 */
public final class CsvReader extends FormatReader {
  /** What the pass at hand goes by, and what it fills. */
  Plan plan;

  CellDecoder[] decoders = new CellDecoder[0];
  @Nullable Survey survey;
  boolean skipsHeaders;

  /** For each feature column, its missing numbers or its cells of no known category. */
  long[] gaps = new long[0];

  /** The rows that repeat the header, and those of empty cells. */
  final AtomicLong headers = new AtomicLong();

  final AtomicLong empties = new AtomicLong();

  private final HeaderGuess headerGuess;
  private final byte[] bytes;

  /** The last survey of training data. */
  private @Nullable Survey surveyed;

  /** For a later file, null until a cell needs it. */
  private volatile @Nullable Notation notation;

  private boolean begun;
  private Schema.@Nullable Table grown;

  /** The first file's plan and survey, while a later file has their place. */
  private @Nullable Plan firstPlan;

  private @Nullable Survey firstSurvey;

  public CsvReader(Input input, ReadOptions given) {
    super(input, completed(input, given), Formats.Family.TABLE);
    bytes = input.head();
    List<String> marks = options.missing();
    headerGuess =
        new HeaderGuess(input, options, marks != null ? marks : Schema.Layout.USUAL.missing());
    if (options.schema() instanceof Schema.Table table) {
      plan = new ModelMatch(input, options, overruled(table, options)).plan(bytes);
      return;
    }
    Survey first = headerGuess.propose(CsvSample.of(input, bytes, options));
    surveyed = options.schema() == null ? first : null;
    plan =
        options.schema() == null
            ? Plan.none(first.head)
            : new ColumnRoles(input, options, headerGuess.confirm(first, 0)).plan();
  }

  /** A table with types is spelt in one known way, and a later file has the model's quotes. */
  private static ReadOptions completed(Input input, ReadOptions given) {
    if (input.records != null) {
      return given.withDelimiter(',').withHeader(true).withQuotes(true).withDecimal('.');
    }
    return given.quotes() == null && given.schema() instanceof Schema.Table table
        ? given.withQuotes(table.layout().quotes())
        : given;
  }

  /** A model's table with the marks and the order of dates that options give for this file. */
  private static Schema.Table overruled(Schema.Table table, ReadOptions options) {
    Schema.Layout old = table.layout();
    List<String> marks = new ArrayList<>(old.missing());
    marks.addAll(Objects.requireNonNullElse(options.missing(), List.of()));
    List<Schema.Column> columns = new ArrayList<>();
    for (Schema.Column column : table.columns()) {
      columns.add(
          options.dayFirst() != null && column.content() instanceof Schema.Dates dates
              ? new Schema.Column(
                  column.name(),
                  List.of(),
                  column.missing(),
                  new Schema.Dates(dates.days(), dates.times(), options.dayFirst()))
              : column);
    }
    return new Schema.Table(
        columns,
        table.label(),
        table.header(),
        new Schema.Layout(
            old.delimiter(), old.header(), old.quotes(), old.decimal(), marks, old.labelMarks()));
  }

  @Override
  protected Dataset read() throws IOException {
    Survey seen = surveyed;
    if (seen == null) {
      if (options.newCategories() && options.schema() instanceof Schema.Table table) {
        grow(table);
      }
      return super.read();
    }
    Dataset data = null;
    while (true) {
      ColumnRoles roles = new ColumnRoles(input, options, seen);
      Plan next = null;
      try {
        next = roles.plan();
      } catch (MalformedFileException refusal) {
        if (seen.isFinal()) {
          throw refusal;
        }
      }
      if (next != null && data != null && seen.isFinal()) {
        boolean made = !seen.spoilt.get() && next.readsLike(plan);
        data = made ? data : null;
        plan = next;
        survey = null;
        surveyed = seen;
        return finish(data != null ? data : pass());
      }
      plan = next != null ? next : Plan.none(seen.head);
      seen = seen.next();
      seen.spoilt.set(next == null || next.hasWords());
      survey = seen;
      data = null;
      data = pass();
      seen = headerGuess.confirm(seen, headers.get());
    }
  }

  /** Surveys the columns of categories, and adds to a model's table those that it lacks. */
  private void grow(Schema.Table model) throws IOException {
    Survey asked = new Survey(plan.head(), plan.table().layout().missing());
    List<Integer> slots =
        IntStream.range(0, model.columns().size())
            .filter(slot -> !model.columns().get(slot).categories().isEmpty())
            .boxed()
            .toList();
    if (slots.isEmpty()) {
      return;
    }
    slots.forEach(slot -> asked.spellings(plan.features().get(slot)));
    Survey whole = asked.next();
    whole.spoilt.set(true);
    survey = whole;
    pass();
    survey = null;
    List<Schema.Column> columns = new ArrayList<>(model.columns());
    for (int slot : slots) {
      columns.set(
          slot,
          Categories.grown(
              columns.get(slot), decoders[slot], whole.tallies[plan.features().get(slot)]));
    }
    Schema.Table larger = new Schema.Table(columns, model.label(), model.header(), model.layout());
    grown = larger;
    plan = plan.with(overruled(larger, options));
    new ReadingNotes(this, this::note).added(model);
  }

  @Override
  protected @Nullable Schema givenSchema() {
    return grown != null ? grown : options.schema();
  }

  /** The file's columns whose cells the caller wants too. */
  int[] keptColumns() {
    int[] kept = new int[options.schema() == null || survey != null ? 0 : options.kept().size()];
    for (int k = 0; k < kept.length; k++) {
      String name = options.kept().get(k);
      TableHead head = plan.head();
      kept[k] = head.names.find(name);
      // Without a header, the columns have the training file's names.
      kept[k] =
          kept[k] < 0 && head.header.isEmpty() && plan.table().header().size() == head.width
              ? plan.table().header().indexOf(name)
              : kept[k];
      if (kept[k] < 0) {
        throw input.fault(
            0,
            "there is no column "
                + Text.quote(name)
                + " to keep; the columns are "
                + Text.quoted(head.names.list));
      }
    }
    return kept;
  }

  @Override
  protected Pipeline beginLater() {
    LaterFile later = LaterFile.of(input, options, plan.head());
    later.head().checkEncoding(input, input.head());
    input.skip(later.head().above.end());
    firstPlan = plan;
    firstSurvey = survey;
    plan = plan.moved(later.head(), later.places());
    survey = survey == null ? null : new Survey(survey, later.head(), later.places());
    return new Pipeline(input, this, options.threads(), later.head().above.lines());
  }

  @Override
  protected void endFile() {
    if (firstPlan != null) {
      plan = firstPlan;
      survey = firstSurvey;
      firstPlan = null;
    }
  }

  /** Whether the rows are to be predicted, and so each record counts. */
  boolean predicts() {
    return options.schema() != null && !options.labelsRequired();
  }

  CsvCells cells() {
    return new CsvCells(plan.head().sample.delimiter, options.quotes(), plan.head().width);
  }

  @Override
  protected Pipeline begin() throws IOException {
    if (begun) {
      input.rewind();
    }
    begun = true;
    TableHead head = plan.head();
    head.checkEncoding(input, bytes);
    input.skip(head.above.end());
    decoders = CellDecoder.of(plan.table());
    keptColumns();
    gaps = new long[decoders.length];
    headers.set(0);
    empties.set(0);
    // A lone column's name may be one of its values too.
    skipsHeaders =
        head.width > 1
            || decoders.length != 1
            || head.header.isEmpty()
            || decoders[0].category(head.header.get(0), true) < 0;
    if (options.schema() == null || options.decimal() != null) {
      notation =
          Notation.of(
              options.decimal() != null ? options.decimal() : plan.table().layout().decimal(),
              head.sample.delimiter);
    }
    return new Pipeline(input, this, options.threads(), head.above.lines());
  }

  /** The decimal mark of the numbers that need no second look. */
  char quickMark() {
    Notation known = notation;
    return known == null ? Notation.UNKNOWN.mark : known.mark;
  }

  /** A later file has the model's decimal mark, unless its cells show another and never that. */
  private synchronized Notation notation() {
    Notation known = notation;
    if (known != null) {
      return known;
    }
    Character mark = plan.table().layout().decimal();
    DecimalSigns signs = new Survey(plan.head(), List.of()).signs(plan.numeric());
    // Where two marks are an error anyway, or one is the model's, the first rows are enough.
    boolean enough =
        (mark != null && signs.shows(mark)) || (signs.shown() != null && options.skipped() == null);
    if (!enough && !plan.head().sample.whole && input.source.isFile()) {
      signs = surveySigns(signs.shown() != null ? signs.shown() : mark);
    }
    mark = signs.shown() == null || (mark != null && signs.shows(mark)) ? mark : signs.shown();
    known = Notation.of(mark, plan.head().sample.delimiter);
    notation = known;
    return known;
  }

  /** Reads the file once more, beside the pass at hand, for what its numbers show. */
  private DecimalSigns surveySigns(@Nullable Character likely) {
    ReadOptions quiet =
        options
            .withDecimal(likely == null ? '.' : likely)
            .withSkipped((record, fault) -> {})
            .withProgress((read, total) -> {});
    try (Source source = new Source(input.source.path, quiet)) {
      Input again = new Input(source);
      again.beginText(options.encoding());
      CsvReader scout = new CsvReader(again, quiet);
      Survey first = new Survey(plan.head(), List.of());
      first.signs(plan.numeric());
      Survey whole = first.next();
      whole.spoilt.set(true);
      scout.survey = whole;
      scout.pass();
      return whole.signs(plan.numeric());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fills in what a cell's text means in its column, which has this place in the table or -1. */
  void decode(Cell cell, int slot) {
    String text = cell.text;
    if (cell.column == plan.label()) {
      cell.label = label(text, cell.quoted);
    } else if (cell.column == plan.group()) {
      if (text.isEmpty()) {
        throw new InvalidDataException("expected a group, found an empty cell");
      }
      cell.group = Distinct.hash(Labels.key(text));
    } else if (slot >= 0 && decoders[slot].isCategory()) {
      cell.value = decoders[slot].category(text, cell.quoted);
    } else if (slot >= 0 ? decoders[slot].isNumber() : cell.column == plan.weight()) {
      boolean marked = text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
      Notation read = marked ? notation() : Notation.POINT;
      try {
        cell.value = slot < 0 ? read.read(text) : decoders[slot].number(text, read);
      } catch (InvalidDataException e) {
        throw slot < 0 || Notation.readings(text) != 0 ? e : advised(e, cell);
      }
    }
  }

  /** One word among numbers is a slip. Several may be meant. */
  private InvalidDataException advised(InvalidDataException fault, Cell cell) {
    Tally tally = surveyed == null || survey != null ? null : surveyed.peek(cell.column);
    if (tally == null || tally.words < 2) {
      return fault;
    }
    return new InvalidDataException(
        fault.getMessage()
            + ", one of "
            + tally.words
            + " such cells; name any marks of missing cells with --missing, "
            + (tally.isMostlyUnique() || !cell.text.matches("[A-Za-z]+-?\\d.*")
                ? ""
                : "a column of codes with --categorical, ")
            + "or drop the column with --ignore",
        fault);
  }

  private @Nullable String label(String cell, boolean quoted) {
    Schema.Layout layout = plan.table().layout();
    boolean number = Notation.readings(cell) != 0;
    boolean named = layout.labelMarks().contains(cell) && (quoted || options.schema() != null);
    if (number || named || !(cell.isEmpty() || layout.missing().contains(cell))) {
      // 1,0 is the class 1 to a spreadsheet that writes decimal commas.
      boolean comma = number && cell.indexOf(',') >= 0 && notation() == Notation.COMMA;
      return comma ? cell.replace(',', '.') : cell;
    }
    if (options.labelsRequired()) {
      throw new InvalidDataException(
          "expected a label, found "
              + (cell.isEmpty()
                  ? "an empty cell"
                  : Text.quote(cell) + ", which marks a missing cell")
              + (CellDecoder.mayBeName(cell) && options.schema() == null
                  ? "; if it is a class, give --missing ''"
                  : ""));
    }
    return null;
  }

  @Override
  public int lastRecordEnd(byte[] chunk, int length) {
    return cells().lastRecordEnd(chunk, length);
  }

  @Override
  protected RowParser parser(RowsBuilder target) {
    return new CsvParser(this, target);
  }

  @Override
  protected Schema schema(int features) {
    return plan.table();
  }

  @Override
  protected MalformedFileException labelFault(String reason) {
    return input.fault(
        0,
        plan.head().names.describe(plan.label())
            + ": "
            + reason
            + (plan.guessed() ? LabelChoice.ASK : ""));
  }

  static void noteIgnored(TableHead head, Set<Integer> columns, List<String> notes) {
    List<String> names = new ArrayList<>();
    for (int column : columns) {
      names.add(head.names.describe(column));
    }
    if (!names.isEmpty()) {
      notes.add("ignored " + Text.list(names));
    }
  }

  @Override
  protected void conclude(long rows) {
    new ReadingNotes(this, this::note).conclude(notation == Notation.COMMA);
  }
}
