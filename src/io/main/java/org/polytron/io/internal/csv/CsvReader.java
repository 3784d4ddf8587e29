package org.polytron.io.internal.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.TableEncoder;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Pipeline;
import org.polytron.io.internal.source.RowParser;
import org.polytron.io.internal.source.Text;

/**
 * Reads a table. With a schema, or if all features are numbers, that is one pass. Text in a feature
 * column, wherever it first appears, calls for a {@link CsvSurvey} of the whole file and a new
 * pass.
 */
public final class CsvReader extends FormatReader {
  final TableHead head;
  final ColumnRoles roles;
  TableEncoder encoder;
  Notation notation;

  /** Whether the columns are taken for numbers from the head alone. */
  boolean tentative;

  /** For each feature column, its missing numbers and the cells of no known category. */
  long[] missing = new long[0];

  long[] unseen = new long[0];

  private final CsvCells framing;
  private boolean begun;

  public CsvReader(Input input, ReadOptions options) {
    super(input, options);
    head = new TableHead(input, options);
    roles = new ColumnRoles(input, head, options);
    framing = new CsvCells(head.delimiter);
    List<Schema.Column> columns = new ArrayList<>();
    for (int column : roles.features) {
      columns.add(new Schema.Column(head.names.get(column), List.of()));
    }
    encoder =
        new TableEncoder(
            options.schema() instanceof Schema.Table table ? table.columns() : columns);
    long points = 0;
    long commas = 0;
    for (int slot = 0; slot < columns.size(); slot++) {
      if (!encoder.isText(slot) && sample(slot).isNumeric()) {
        points += sample(slot).points;
        commas += sample(slot).commas;
      }
    }
    notation = Notation.of(points, commas, head.delimiter);
  }

  private ColumnSample sample(int slot) {
    return head.columns.get(roles.features.get(slot));
  }

  @Override
  public Dataset read() throws IOException {
    if (options.schema() != null) {
      return super.read();
    }
    boolean[] forced = new boolean[roles.features.size()];
    for (String column : options.categories()) {
      int slot = roles.features.indexOf(roles.require(column));
      if (slot >= 0) {
        forced[slot] = true;
      }
    }
    boolean[] text = forced.clone();
    tentative = true;
    for (int slot = 0; slot < text.length; slot++) {
      text[slot] |= isText(sample(slot).numbers, sample(slot).filled.size() - sample(slot).numbers);
      tentative &= !text[slot];
    }
    try {
      if (tentative) {
        return super.read();
      }
    } catch (Surprise ignored) {
      tentative = false;
    }
    settle(text, forced);
    return super.read();
  }

  /** If over 90% of a column's filled cells are numbers, the rest are typos. */
  private static boolean isText(long numbers, long words) {
    return words > 0 && numbers <= 9 * words;
  }

  /** Works out each column's kind and categories, and the decimal mark, from the whole file. */
  private void settle(boolean[] expected, boolean[] forced) throws IOException {
    List<CsvSurvey.Tally> tallies = survey(expected);
    boolean[] text = new boolean[forced.length];
    boolean uncollected = false;
    for (int slot = 0; slot < text.length; slot++) {
      text[slot] = forced[slot] || isText(tallies.get(slot).numbers, tallies.get(slot).words);
      uncollected |= text[slot] && !expected[slot];
    }
    tallies = uncollected ? survey(text) : tallies;
    List<Schema.Column> columns = new ArrayList<>();
    int points = 0;
    int commas = 0;
    for (int slot = 0; slot < text.length; slot++) {
      CsvSurvey.Tally tally = tallies.get(slot);
      List<String> categories = text[slot] ? categories(slot, tally, forced[slot]) : List.of();
      columns.add(new Schema.Column(encoder.columns.get(slot).name(), categories));
      points += categories.isEmpty() && tally.point ? 1 : 0;
      commas += categories.isEmpty() && tally.comma ? 1 : 0;
    }
    encoder = new TableEncoder(columns);
    if (points == 0 || commas == 0 || !notation.isSettled()) {
      notation = Notation.of(points, commas, head.delimiter);
    }
  }

  private List<CsvSurvey.Tally> survey(boolean[] collected) throws IOException {
    CsvSurvey survey = new CsvSurvey(this, collected);
    begin().run(Integer.MAX_VALUE, survey::parser);
    return survey.tallies;
  }

  /** A text column's categories; none if it is measurements after all, whose words are faults. */
  private List<String> categories(int slot, CsvSurvey.Tally tally, boolean forced) {
    int count = tally.categories.size();
    long filled = tally.numbers + tally.words;
    boolean tooMany = count > CsvSurvey.MAX_CATEGORIES;
    boolean mostlyUnique = filled >= ColumnSample.ENOUGH && count > filled / 2;
    if (!forced && tally.numbers > tally.words && (mostlyUnique || count > 2 * ColumnSample.FEW)) {
      return List.of();
    }
    boolean amounts = count > ColumnSample.FEW && startWithDigits(tally.categories.texts());
    if (tooMany || (!forced && (mostlyUnique || amounts))) {
      throw input.fault(
          0,
          head.describe(roles.features.get(slot))
              + " has "
              + (tooMany ? "more than the limit of " + CsvSurvey.MAX_CATEGORIES : count)
              + " different values in "
              + filled
              + " cells, such as "
              + Text.quote(tally.categories.texts().get(tally.categories.texts().size() - 1))
              + ", like ids, dates or amounts with a unit; drop it with --ignore"
              + (tooMany ? " or" : ", encode it with --categorical, or")
              + " write it as plain numbers");
    }
    return tally.categories.classes(false);
  }

  private static boolean startWithDigits(List<String> values) {
    int count = 0;
    for (String value : values) {
      count += Text.isDigit(value.charAt(0)) ? 1 : 0;
    }
    return 10 * count >= 9 * values.size();
  }

  @Override
  public Pipeline begin() throws IOException {
    if (begun) {
      input.rewind();
    }
    begun = true;
    input.skip(head.dataOffset);
    missing = new long[roles.features.size()];
    unseen = new long[missing.length];
    return new Pipeline(input, this, options.threads(), head.dataLine);
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return framing.lastRecordEnd(bytes, length);
  }

  @Override
  public RowParser parser(RowsBuilder target) {
    return new CsvParser(this, target);
  }

  @Override
  public Schema schema(int features) {
    return new Schema.Table(encoder.columns, head.names.get(roles.label), head.names);
  }

  @Override
  public void checkTrainable(Dataset data) {
    super.checkTrainable(data);
    if (roles.guess != null) {
      roles.guess.confirm(roles.label, data);
    }
  }

  @Override
  public MalformedFileException labelFault(String reason) {
    return input.fault(
        0,
        head.describe(roles.label) + ": " + reason + (roles.guess == null ? "" : LabelChoice.ASK));
  }

  @Override
  public void conclude(long rows) {
    for (String note : roles.notes) {
      note(note);
    }
    if (head.titleLines > 0) {
      note("skipped " + Text.count(head.titleLines, "line") + " above the table");
    }
    if (head.header.isEmpty()) {
      note("there is no header: the first row is data");
    } else if (Notation.readings(head.header.get(head.width / 2)) != 0) {
      note("the first row is taken as a header whose names are numbers");
    }
    if (notation == Notation.COMMA) {
      note("numbers have a decimal comma");
    }
    long[] categories = new long[missing.length];
    for (int slot = 0; slot < categories.length && options.schema() == null; slot++) {
      categories[slot] = encoder.columns.get(slot).categories().size();
    }
    noteCounts("one-hot encoded ", categories, "value");
    noteCounts("the training mean is imputed in ", missing, "missing cell");
    noteCounts("values that training never saw set no feature in ", unseen, "cell");
  }

  private void noteCounts(String what, long[] counts, String noun) {
    List<String> items = new ArrayList<>();
    for (int slot = 0; slot < counts.length; slot++) {
      if (counts[slot] > 0) {
        String column = head.describe(roles.features.get(slot));
        items.add(column + " (" + Text.count(counts[slot], noun) + ")");
      }
    }
    if (!items.isEmpty()) {
      note(what + Text.list(items));
    }
  }
}
