package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.csv.ColumnKinds.Kind;
import org.polytron.io.internal.records.Records;
import org.polytron.io.internal.source.Input;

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
  private final Map<Integer, Kind> given = new HashMap<>();
  private final ColumnKinds kinds;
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
    give(options.categories(), Kind.CATEGORY);
    give(options.texts(), Kind.TEXT);
    give(options.numbers(), Kind.NUMBER);
    this.kinds = new ColumnKinds(input, options, survey, given, notes);
    this.ignored = require(options.ignored());
    this.givenLabel = require(options.label());
    this.weight = require(options.weight());
    this.group = require(options.group());
  }

  private void give(List<String> columns, Kind kind) {
    for (int column : require(columns)) {
      if (given.put(column, kind) != null) {
        throw input.fault(
            0,
            head.names.describe(column)
                + " can be only one of --categorical, --text and --numeric");
      }
    }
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
        kinds.of(j);
      }
      if (!ignored.contains(j)) {
        checkUsable(j);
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
      label = labelByPlace();
      features.remove((Integer) label);
    }
    if (features.isEmpty()) {
      throw input.fault(
          0,
          "the table has no column of features beside its label"
              + (input.records != null
                  ? ""
                  : "; if its cells are not separated by a comma, semicolon, tab, bar or space, name the --delimiter"));
    }
    if (model != null) {
      fit(model, label);
    } else {
      dropUnrepeated();
    }
    return new Plan(head, table(label), features, label, weight, group, guessed, notes);
  }

  private void checkUsable(int column) {
    if (input.records != null && kinds.declared(column) == Records.Type.UNUSABLE) {
      throw input.fault(
          0,
          head.names.describe(column)
              + " holds "
              + input.records.fields().get(column).description()
              + ", which Polytron cannot use; leave it out with --ignore");
    }
  }

  /** Prose and lists are no classes, and a file's last nominal column is its class by custom. */
  private int labelByPlace() {
    List<Integer> plain = new ArrayList<>(features);
    plain.removeIf(column -> kinds.of(column) == Kind.TEXT || kinds.of(column) == Kind.LIST);
    int last = features.getLast();
    return kinds.declared(last) == Records.Type.NOMINAL
        ? last
        : new LabelChoice(input, survey, plain.size() == 1 ? plain : features).byPlace();
  }

  /** Leaves out the names that hardly repeat, unless nothing else is left. */
  private void dropUnrepeated() {
    List<Integer> ids = new ArrayList<>();
    for (int column : features) {
      if (!given.containsKey(column)) {
        kinds.checkNoAmounts(column);
      }
      if (kinds.of(column) == Kind.ID) {
        ids.add(column);
      }
    }
    if (ids.size() < features.size()) {
      features.removeAll(new HashSet<>(ids));
      for (int column : ids) {
        notes.add(
            "ignored "
                + head.names.describe(column)
                + ", whose values hardly repeat, like an id's; --text would keep it");
      }
    }
  }

  /** Whether a column is only what a delimiter at the end of each line leaves. */
  private boolean isTrailing(int column) {
    return column >= head.sample.width && survey.numbers(column).filled() == 0;
  }

  /** Ids stay if fewer columns than are needed would be left. */
  private void dropIds(int needed) {
    List<Integer> ids = new ArrayList<>();
    for (int column : features) {
      if (!given.containsKey(column) && isId(column)) {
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
    if ((name.isEmpty() && column == 0)
        || lower.startsWith("unnamed: ")
        || lower.startsWith("__index_level_")) {
      Tally tally = survey.numbers(column);
      return tally.isDiscrete() && (tally.isNumeric() || tally.hardlyRepeats());
    }
    if (head.isNamedLikeId(column)) {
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
    List<Integer> lists = new ArrayList<>(features);
    lists.removeIf(column -> kinds.of(column) != Kind.LIST);
    if (lists.size() == 1 && kinds.column(lists.get(0), 1).features() == model.features()) {
      features.retainAll(lists);
      return;
    }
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
    Tally labels = label < 0 ? null : survey.spellings(label);
    for (int j : features) {
      boolean typed = training || (features.size() == 1 && kinds.of(j) == Kind.LIST);
      Schema.Column column =
          typed
              ? kinds.column(j, labels == null ? 1 : labels.distinct())
              : new Schema.Column(head.names.list.get(j), List.of());
      columns.add(column);
      if (column.isNumber()) {
        numbers.add(j);
      }
    }
    Character decimal = options.decimal();
    if (decimal == null && training) {
      decimal = survey.signs(numbers).likeliest(head.sample.delimiter);
    }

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
    List<String> named =
        labels != null && labels.isText() ? Categories.names(labels, options) : List.of();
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
}
