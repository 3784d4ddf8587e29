package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Spellings;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Text;

/**
 * Decides from a survey what each column is: for training data, and for a model whose features have
 * no names.
 */
final class ColumnRoles {
  private final Input input;
  private final ReadOptions options;
  private final Survey survey;
  private final TableHead head;
  private final List<Integer> features = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<Integer> categorical;
  private final Set<Integer> numeric;
  private final Set<Integer> ignored;
  private final int givenLabel;
  private final int weight;
  private final int group;

  /** Refuses an option that names no column. */
  ColumnRoles(Input input, ReadOptions options, Survey survey) {
    this.input = input;
    this.options = options;
    this.survey = survey;
    this.head = survey.head;
    this.categorical = require(options.categories());
    this.numeric = require(options.numbers());
    this.ignored = require(options.ignored());
    this.givenLabel = require(options.label());
    this.weight = require(options.weight());
    this.group = require(options.group());
  }

  private Set<Integer> require(List<String> columns) {
    Set<Integer> found = new TreeSet<>();
    for (String column : columns) {
      found.add(require(column));
    }
    return found;
  }

  private int require(@Nullable String column) {
    int found = head.names.find(column);
    if (column != null && found < 0) {
      throw input.fault(
          0,
          "there is no column "
              + Text.quote(column)
              + "; give a number from 1 to "
              + head.width
              + (head.header.isEmpty() ? "" : ", or one of " + Text.quoted(head.names.list)));
    }
    return found;
  }

  Plan plan() {
    int label = givenLabel;
    if (label >= 0 && (label == weight || label == group || ignored.contains(label))) {
      throw input.fault(
          0, head.names.describe(label) + " cannot be the label and have another use");
    }
    for (int j = 0; j < head.width; j++) {
      if (j != label && j != weight && j != group && !ignored.contains(j) && !isTrailing(j)) {
        features.add(j);
        survey.kind(j);
      }
    }
    label = label >= 0 ? label : LabelChoice.byName(input, head, features);
    features.remove((Integer) label);
    CsvReader.noteIgnored(head, ignored, notes);
    Schema model = options.schema();
    int needed = model == null ? 1 : model.features();
    dropIds(needed + (label < 0 && (model == null || options.labelsRequired()) ? 1 : 0));
    boolean guessed =
        label < 0
            && !features.isEmpty()
            && (model == null || options.labelsRequired() || features.size() > needed);
    if (guessed) {
      label = new LabelChoice(input, survey, features).byPlace();
      features.remove((Integer) label);
    }
    if (features.isEmpty()) {
      throw input.fault(
          0,
          "the table has no column of features beside its label; if its cells are not separated by a"
              + " comma, semicolon, tab, bar or space, name the --delimiter");
    }
    if (model != null) {
      fit(model, label);
    }
    return new Plan(head, table(label), features, label, weight, group, guessed, notes);
  }

  /** Whether a column is only what a delimiter at the end of each line leaves. */
  private boolean isTrailing(int column) {
    return column >= head.sample.width && survey.numbers(column).filled() == 0;
  }

  /** Ids stay if fewer columns than are needed would be left. */
  private void dropIds(int needed) {
    List<Integer> ids = new ArrayList<>();
    for (int column : features) {
      if (!categorical.contains(column) && !numeric.contains(column) && isId(column)) {
        ids.add(column);
      }
    }
    if (features.size() - ids.size() >= needed) {
      features.removeAll(new HashSet<>(ids));
      for (int column : ids) {
        notes.add(
            "ignored " + head.names.describe(column) + ", which is an id or numbers the rows");
      }
    }
  }

  /** Whether a column numbers or names the rows, as an id or a data frame's index does. */
  private boolean isId(int column) {
    String name = head.header.isEmpty() ? "?" : head.header.get(column);
    String lower = name.toLowerCase(Locale.ROOT);
    if ((name.isEmpty() && column == 0) || lower.startsWith("unnamed: ")) {
      Tally tally = survey.numbers(column);
      return tally.isDiscrete() && (tally.isNumeric() || tally.hardlyRepeats());
    }
    if (lower.equals("id")
        || lower.equals("index")
        || lower.endsWith("_id")
        || lower.endsWith(" id")
        || name.endsWith("Id")
        || (name.endsWith("ID") && !name.equals(name.toUpperCase(Locale.ROOT)))) {
      Tally tally = survey.numbers(column);
      return tally.isDiscrete() && tally.hardlyRepeats();
    }
    Tally sample = survey.sample(column);
    return (column == 0 || column == head.sample.width - 1)
        && sample.fractions == 0
        && sample.distinct() == sample.filled()
        && survey.numbers(column).isCounter();
  }

  private void fit(Schema model, int label) {
    int extra = features.size() - model.features();
    if (extra < 0 || (extra > 0 && !(model instanceof Schema.Indexed))) {
      throw input.fault(
          0,
          "the table has "
              + Text.count(features.size(), "column")
              + " of features"
              + (label < 0 ? "" : " beside its label")
              + ", and the model has "
              + model.features());
    }
    if (extra > 0) {
      features.subList(model.features(), features.size()).clear();
      notes.add("ignored " + Text.count(extra, "column") + " beyond the model's features");
    }
  }

  private Schema.Table table(int label) {
    List<Schema.Column> columns = new ArrayList<>();
    List<Integer> numbers = new ArrayList<>();
    boolean training = options.schema() == null;
    for (int j : features) {
      if (training
          && !numeric.contains(j)
          && (categorical.contains(j) || survey.kind(j).isText())) {
        columns.add(text(j));
        continue;
      }
      String mark = training ? survey.kind(j).ownMark() : null;
      if (mark != null) {
        notes.add(Text.quote(mark) + " marks a missing cell in " + head.names.describe(j));
      }
      columns.add(
          new Schema.Column(
              head.names.list.get(j), List.of(), mark == null ? List.of() : List.of(mark)));
      numbers.add(j);
    }
    Character decimal = options.decimal();
    if (decimal == null && training) {
      decimal = survey.signs(numbers).likeliest(head.sample.delimiter);
    }

    Tally labels = label < 0 ? null : survey.spellings(label);
    if (labels != null
        && options.header() == null
        && labels.filled() >= Tally.ENOUGH
        && labels.count(head.names.list.get(label)) == 1) {
      throw input.fault(
          0,
          head.names.describe(label)
              + " has its own name in one row, as if files with different columns were joined; give"
              + " them the same columns, or give --header if that row is data");
    }
    // NA is a name only among names.
    List<String> named = labels != null && labels.isText() ? names(labels) : List.of();
    Schema.Layout layout =
        new Schema.Layout(
            (char) head.sample.delimiter,
            !head.header.isEmpty(),
            options.quotes(),
            decimal,
            survey.marks,
            named);
    return new Schema.Table(
        columns, label < 0 ? null : head.names.list.get(label), head.names.list, layout);
  }

  /** The marks that quotes make names of, unless an option says what is missing. */
  private List<String> names(Tally tally) {
    return options.missing() == null ? List.copyOf(new TreeSet<>(tally.quotedMarks)) : List.of();
  }

  private Schema.Column text(int column) {
    Tally tally = survey.spellings(column);
    checkCategories(column, tally);
    Spellings cells = new Spellings();
    for (String cell : tally.spellings().texts()) {
      cells.add(cell, tally.count(cell));
    }
    List<String> named = names(tally);
    for (String mark : named) {
      cells.add(mark, Integer.MAX_VALUE);
    }
    if (tally.bareMarks.size() + tally.quotedMarks.size() > named.size() || cells.size() == 0) {
      cells.add(CellDecoder.MISSING, Integer.MAX_VALUE);
    }
    List<String> categories = cells.classes(options.letterCase() != ReadOptions.LetterCase.KEEP);
    if (categories.size() < cells.size()) {
      notes.add(
          "took spellings of one value, as in another letter case, for one category in "
              + head.names.describe(column));
    }
    List<String> bareToo = new ArrayList<>(named);
    bareToo.retainAll(tally.bareMarks);
    return new Schema.Column(head.names.list.get(column), categories, bareToo);
  }

  /** Refuses text that one-hot features would make nothing of. */
  private void checkCategories(int column, Tally tally) {
    List<String> cells = tally.spellings().texts();
    int amounts = 0;
    for (String cell : cells) {
      amounts += Text.isDigit(cell.charAt(0)) ? 1 : 0;
    }
    boolean open = !categorical.contains(column);
    String what;
    if (tally.isPastLimit()) {
      what = "more than the limit of " + Tally.MAX_CATEGORIES + " different values";
    } else if (open
        && (tally.isMostlyUnique()
            || (cells.size() > Tally.FEW && 10 * amounts >= 9 * cells.size()))) {
      what = cells.size() + " different values";
    } else {
      return;
    }
    String example = Collections.max(cells);
    throw input.fault(
        0,
        head.names.describe(column)
            + " has "
            + what
            + " in "
            + tally.filled()
            + " cells, such as "
            + Text.quote(example)
            + (tally.isPastLimit() || tally.isMostlyUnique() || example.split(" ", -1).length > 2
                ? ", like ids, dates or sentences; drop it with --ignore"
                : ", like dates or amounts with a unit; write it as plain numbers, drop it with --ignore,"
                    + " or, if these are codes, name it with --categorical"));
  }
}
