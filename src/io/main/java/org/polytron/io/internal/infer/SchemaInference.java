package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.infer.ColumnMeaning.Kind;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.DecimalSigns;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Look;

/**
 * From the summaries of a table's columns to a plan: for training data, and for a model whose
 * features have no names. It is a pure function of its inquiry's survey and of the options.
 */
public final class SchemaInference {
  private static final int MOST_TERMS = 1 << 18;
  private static final int FEWEST_TERMS = 1 << 14;

  /** Terms times classes, which bounds the size of a model. */
  private static final int MOST_TERM_WEIGHTS = 1 << 23;

  private final Inquiry inquiry;
  private final Heading heading;
  private final ReadOptions options;
  private final List<Integer> features = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Map<Integer, Kind> given = new HashMap<>();
  private final Map<Integer, ColumnMeaning> meanings = new HashMap<>();
  private final Set<Integer> ignored;
  private final int givenLabel;
  private final int weight;
  private final int group;

  /** Refuses an option that names no column. */
  public SchemaInference(Inquiry inquiry, ReadOptions options) {
    this.inquiry = inquiry;
    this.heading = inquiry.heading;
    this.options = options;
    give(options.categories(), Kind.CATEGORY);
    give(options.texts(), Kind.TEXT);
    give(options.numbers(), Kind.NUMBER);
    this.ignored = require(options.ignored());
    this.givenLabel = require(options.label());
    this.weight = require(options.weight());
    this.group = require(options.group());
    if (givenLabel >= 0
        && (givenLabel == weight || givenLabel == group || ignored.contains(givenLabel))) {
      throw heading.fault(describe(givenLabel) + " cannot be the label and have another use");
    }
    for (int j = 0; j < heading.width(); j++) {
      if (!ignored.contains(j)) {
        Plan.checkUsable(heading, j, "; leave it out with --ignore");
      }
    }
  }

  private String describe(int column) {
    return heading.names().describe(column);
  }

  private void give(List<String> columns, Kind kind) {
    for (int column : require(columns)) {
      if (given.put(column, kind) != null) {
        throw heading.fault(
            describe(column) + " can be only one of --categorical, --text and --numeric");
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
    int found = heading.names().find(column);
    if (column != null && found < 0) {
      throw heading.fault(
          "there is no column "
              + Text.quote(column)
              + "; give a number from 1 to "
              + heading.width()
              + (heading.named() ? ", or one of " + Text.quoted(heading.names().list) : ""));
    }
    return found;
  }

  private ColumnMeaning meaning(int column) {
    ColumnMeaning meaning = meanings.get(column);
    if (meaning == null) {
      Field field = heading.fields().get(column);
      Kind kind = given.get(column);
      Look look = ColumnMeaning.look(field, inquiry.survey.best(column), kind);
      meaning = new ColumnMeaning(field, inquiry.ask(column, look), kind);
      meanings.put(column, meaning);
    }
    return meaning;
  }

  /** Refuses a table that nothing can be learnt from, or that may mean two things. */
  public Plan plan() {
    for (int j = 0; j < heading.width(); j++) {
      if (j == weight || j == group) {
        inquiry.ask(j, j == group ? Look.SPELLINGS : Look.CELLS);
      } else if (j != givenLabel && !ignored.contains(j)) {
        meaning(j);
        features.add(j);
      }
    }
    dropTrailing();
    int label = givenLabel >= 0 ? givenLabel : LabelChoice.byName(heading, features);
    features.remove((Integer) label);
    Plan.noteIgnored(heading, ignored, "", notes);
    Schema model = options.schema();
    int needed = model == null ? 1 : model.features();
    boolean labelled = model == null || options.labelsRequired();
    drop(
        this::isId,
        needed + (label < 0 && labelled ? 1 : 0),
        ", which is an id or numbers the rows");
    boolean guessed = label < 0 && !features.isEmpty() && (labelled || features.size() > needed);
    if (guessed) {
      label = labelByPlace();
      features.remove((Integer) label);
    }
    ColumnSummary labels = label < 0 ? null : inquiry.ask(label, Look.SPELLINGS);
    if (features.isEmpty()) {
      throw heading.fault(
          "the table has no column of features beside its label"
              + (heading.width() > 1
                  ? ""
                  : "; if its cells are not separated by a comma, semicolon, tab, bar or space, name the --delimiter"));
    }
    if (model != null) {
      fit(model, label);
    } else {
      drop(j -> meaning(j).kind == Kind.EMPTY, 1, ", which is empty");
      drop(
          j -> meaning(j).kind == Kind.ID,
          1,
          ", whose values hardly repeat, like an id's; --text would keep it");
    }
    return new Plan(table(label, labels), features, label, weight, group, guessed, notes);
  }

  /** A delimiter at the end of each line leaves a column with no name and no cells. */
  private void dropTrailing() {
    while (features.size() > 1
        && heading.fields().get(features.getLast()).name().isEmpty()
        && meaning(features.getLast()).kind == Kind.EMPTY) {
      features.removeLast();
    }
  }

  /** Leaves some features out, unless fewer than are needed would be left. */
  private void drop(IntPredicate useless, int needed, String why) {
    Set<Integer> dropped = new TreeSet<>();
    for (int column : features) {
      if (!given.containsKey(column) && useless.test(column)) {
        dropped.add(column);
      }
    }
    if (features.size() - dropped.size() >= needed) {
      features.removeAll(dropped);
      Plan.noteIgnored(heading, dropped, why, notes);
    }
  }

  /** Whether a column numbers or names the rows, as an id or a data frame's index does. */
  private boolean isId(int column) {
    String name = heading.named() ? heading.fields().get(column).name() : "?";
    String lower = name.toLowerCase(Locale.ROOT);
    if ((name.isEmpty() && column == 0)
        || lower.startsWith("unnamed: ")
        || lower.startsWith("__index_level_")) {
      ColumnSummary index = inquiry.ask(column, Look.NUMBERS);
      return index.isDiscrete() && (index.isNumeric() || index.hardlyRepeats());
    }
    ColumnSummary summary = meaning(column).summary;
    return ColumnMeaning.isNamedLikeId(name)
        ? summary.isDiscrete() && summary.hardlyRepeats()
        : summary.numbersRows();
  }

  /**
   * Prose, lists and keys are no classes, and a file's last nominal column is its class by custom.
   */
  private int labelByPlace() {
    if (features.stream().allMatch(column -> meaning(column).kind == Kind.EMPTY)) {
      throw heading.fault(FormatReader.NO_ROWS);
    }
    List<Integer> own = new ArrayList<>(features);
    own.removeIf(column -> heading.type(column) == Field.Type.KEY);
    if (own.isEmpty() || !heading.ordered()) {
      throw heading.fault("no column is named label, class or target" + LabelChoice.ASK);
    }
    List<Integer> plain = new ArrayList<>(own);
    plain.removeIf(
        column -> Set.of(Kind.TEXT, Kind.LIST, Kind.TAGS).contains(meaning(column).kind));
    return heading.type(own.getLast()) == Field.Type.NOMINAL
        ? own.getLast()
        : new LabelChoice(inquiry, plain.size() == 1 ? plain : own).byPlace();
  }

  private void fit(Schema model, int label) {
    List<Integer> lists = new ArrayList<>(features);
    lists.removeIf(column -> meaning(column).kind != Kind.LIST);
    if (lists.size() == 1 && column(lists.get(0), 0).features() == model.features()) {
      features.retainAll(lists);
      return;
    }
    int extra = features.size() - model.features();
    if (extra < 0 || (extra > 0 && !(model instanceof Schema.Indexed))) {
      throw heading.fault(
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

  private Schema.Column column(int column, int terms) {
    try {
      return meaning(column)
          .column(
              heading.name(column), options, terms, start -> notes.add(start + describe(column)));
    } catch (InvalidDataException e) {
      throw heading.fault(describe(column) + " " + e.getMessage());
    }
  }

  /** The terms that each column of text may have. All share one cap. */
  private int terms(long classes) {
    int texts = 0;
    for (int column : features) {
      texts += meaning(column).kind == Kind.TEXT || meaning(column).kind == Kind.ID ? 1 : 0;
    }
    return Math.ceilDiv(
        Math.clamp(MOST_TERM_WEIGHTS / Math.max(1, classes), FEWEST_TERMS, MOST_TERMS),
        Math.max(1, texts));
  }

  private Schema.Table table(int label, @Nullable ColumnSummary labels) {
    boolean training = options.schema() == null;
    int terms = terms(labels == null ? 1 : labels.distinct());
    List<Schema.Column> columns = new ArrayList<>();
    List<Integer> numeric = new ArrayList<>();
    DecimalSigns signs = new DecimalSigns();
    for (int j : features) {
      boolean typed = training || (features.size() == 1 && meaning(j).kind == Kind.LIST);
      columns.add(typed ? column(j, terms) : new Schema.Column(heading.name(j), List.of()));
      if (columns.getLast().isNumber()) {
        numeric.add(j);
      } else if (meaning(j).kind == Kind.AMOUNT) {
        Quantities.addSigns(meaning(j).summary, signs);
      }
    }
    signs.add(inquiry.survey.signs(numeric));
    if (labels != null
        && heading.line() > 0
        && options.header() == null
        && labels.filled() >= ColumnSummary.ENOUGH
        && labels.values.count(heading.name(label)) == 1) {
      throw heading.fault(
          describe(label)
              + " has its own name in one row, as if files with different columns were joined; give"
              + " them the same columns, or give --header if that row is data");
    }
    Schema.Layout layout =
        new Schema.Layout(
            heading.delimiter(),
            heading.named(),
            options.quotes(),
            options.decimal() == null && training
                ? signs.likeliest(heading.delimiter())
                : options.decimal(),
            inquiry.survey.marks,
            // NA is a name only among names.
            labels != null && labels.isText() ? Categories.names(labels, options) : List.of());
    return new Schema.Table(
        columns, label < 0 ? null : heading.name(label), heading.names().list, layout);
  }
}
