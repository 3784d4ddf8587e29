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
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Text;

/** Which of a table's columns are the features, which the label, and which the weight. */
final class ColumnRoles {
  /** The file's columns that hold features, in feature order. */
  final List<Integer> features = new ArrayList<>();

  /** What was decided, for the user. */
  final List<String> notes = new ArrayList<>();

  int label = -1;
  int weight = -1;
  int group = -1;

  /** Set if the label was taken for its place alone. */
  @Nullable LabelChoice guess;

  private final Input input;
  private final TableHead head;
  private final ReadOptions options;

  /** Each column under its name, and under that name in lower case if no other has it. */
  private final Map<String, Integer> byName = new HashMap<>();

  private final Map<String, Integer> byLowerCase = new HashMap<>();

  ColumnRoles(Input input, TableHead head, ReadOptions options) {
    this.input = input;
    this.head = head;
    this.options = options;
    if (options.schema() instanceof Schema.Table table) {
      match(table);
    } else {
      index(head.names);
      choose();
    }
    if (label >= 0) {
      notes.add(0, "the label is " + head.describe(label));
    }
  }

  private void index(List<String> names) {
    for (int j = 0; j < names.size(); j++) {
      byName.put(names.get(j), j);
      String lowerCase = names.get(j).toLowerCase(Locale.ROOT);
      byLowerCase.put(lowerCase, byLowerCase.containsKey(lowerCase) ? -1 : j);
    }
  }

  private int named(String name) {
    return byName.getOrDefault(name, byLowerCase.getOrDefault(name.toLowerCase(Locale.ROOT), -1));
  }

  /** The column with this name or else this number, or -1. */
  private int find(String column) {
    int named = named(Text.tidy(column));
    double number = Notation.value(column, '.');
    boolean numbered = number == (int) number && number >= 1 && number <= head.width;
    return named < 0 && numbered ? (int) number - 1 : named;
  }

  int require(String column) {
    int found = find(column);
    if (found < 0) {
      throw input.fault(
          0,
          "there is no column "
              + Text.quote(column)
              + "; give a number from 1 to "
              + head.width
              + (head.header.isEmpty() ? "" : ", or one of " + quoted(head.names)));
    }
    return found;
  }

  /** For training data, and for a model whose features have no names. */
  private void choose() {
    Set<Integer> ignored = new HashSet<>();
    for (String column : options.ignored()) {
      ignored.add(require(column));
    }
    Set<Integer> kept = new HashSet<>();
    for (String column : options.categories()) {
      kept.add(require(column));
    }
    weight = options.weight() == null ? -1 : require(options.weight());
    group = options.group() == null ? -1 : require(options.group());
    label = options.label() == null ? -1 : require(options.label());
    if (label >= 0 && (label == weight || ignored.contains(label))) {
      throw input.fault(0, head.describe(label) + " cannot be the label and have another use");
    }
    for (int j = 0; j < head.width; j++) {
      if (j != label && j != weight && j != group && !ignored.contains(j)) {
        features.add(j);
      }
    }
    if (label < 0) {
      label = new LabelChoice(input, head, features).byName();
      features.remove((Integer) label);
    }
    noteIgnored(ignored);
    dropIds(kept);
    Schema model = options.schema();
    if (label < 0
        && !features.isEmpty()
        && (model == null || options.labelsRequired() || features.size() > model.features())) {
      guess = new LabelChoice(input, head, features);
      label = guess.byPlace();
      features.remove((Integer) label);
    }
    if (features.isEmpty()) {
      throw input.fault(
          0,
          "the table has no column of features beside its label; cells are separated by a comma,"
              + " semicolon, tab, bar or space");
    }
    if (model != null) {
      fit(model);
    }
  }

  private void dropIds(Set<Integer> kept) {
    List<Integer> ids = new ArrayList<>();
    for (int column : features) {
      if (!kept.contains(column) && head.isId(column)) {
        ids.add(column);
      }
    }
    // A table's only feature is no id.
    if (features.size() - ids.size() >= (label < 0 ? 2 : 1)) {
      features.removeAll(new HashSet<>(ids));
      for (int column : ids) {
        notes.add("ignored " + head.describe(column) + ", which is an id or numbers the rows");
      }
    }
  }

  private void fit(Schema model) {
    if (guess != null) {
      guess.confirm(label);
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

  /** For a model that was trained on a table. */
  private void match(Schema.Table table) {
    boolean byPlace = head.header.isEmpty() || TableHead.hasNoNames(table);
    index(byPlace ? namesByPlace(table) : head.names);
    Set<Integer> used = new HashSet<>();
    List<String> missing = new ArrayList<>();
    for (Schema.Column column : table.columns()) {
      features.add(named(column.name()));
      if (features.get(features.size() - 1) < 0 || !used.add(features.get(features.size() - 1))) {
        missing.add(column.name());
      }
    }
    if (!missing.isEmpty()) {
      throw input.fault(0, "the model needs columns that the header lacks: " + quoted(missing));
    }
    List<Integer> others = new ArrayList<>();
    for (int j = 0; j < head.width; j++) {
      if (!used.contains(j)) {
        others.add(j);
      }
    }
    if (!byPlace && options.label() != null && used.contains(named(options.label()))) {
      throw input.fault(0, Text.quote(options.label()) + " is a feature, and cannot be the label");
    }
    label = take(others, options.label() == null ? -1 : find(options.label()));
    label = label >= 0 || table.label() == null ? label : take(others, named(table.label()));
    weight = take(others, options.weight() == null ? -1 : find(options.weight()));
    group = take(others, options.group() == null ? -1 : find(options.group()));
    if (label < 0 && options.labelsRequired()) {
      label = take(others, new LabelChoice(input, head, others).byName());
      if (label < 0) {
        String wanted = options.label() != null ? options.label() : table.label();
        throw input.fault(
            0,
            "there is no label column"
                + (wanted == null ? "" : " " + Text.quote(wanted))
                + LabelChoice.ASK);
      }
    }
    noteIgnored(new HashSet<>(others));
  }

  private static int take(List<Integer> free, int column) {
    return free.remove((Integer) column) ? column : -1;
  }

  /** The training file's names for this file's columns. Options may set some columns aside. */
  private List<String> namesByPlace(Schema.Table table) {
    index(head.names);
    Set<Integer> aside = new TreeSet<>();
    for (String column : options.ignored()) {
      aside.add(find(column));
    }
    int given = options.label() == null ? -1 : find(options.label());
    aside.add(given);
    aside.remove(-1);
    byName.clear();
    byLowerCase.clear();
    List<String> names = layout(table, head.width - aside.size(), given >= 0);
    if (names == null) {
      // The options may be the training file's, and name columns that this one lacks.
      aside.clear();
      names = layout(table, head.width, false);
    }
    if (names == null
        || (given >= 0 && aside.isEmpty() && !names.get(given).equals(table.label()))) {
      throw input.fault(
          0,
          "the table's "
              + Text.count(head.width, "column")
              + " cannot be matched by name or by place to the training data's "
              + table.header().size()
              + ": "
              + quoted(table.header())
              + "; give it a header, or drop columns with --ignore");
    }
    for (int column : aside) {
      names.add(column, column == given && table.label() != null ? table.label() : "");
    }
    return names;
  }

  /** The one way to have this many of the training file's columns: with or without those unused. */
  private @Nullable List<String> layout(Schema.Table table, int width, boolean labelAside) {
    Set<String> needed = new HashSet<>();
    for (Schema.Column column : table.columns()) {
      needed.add(column.name());
    }
    Set<List<String>> fitting = new HashSet<>();
    for (int form = 0; form < 4; form++) {
      boolean withUnused = form % 2 == 0;
      boolean withLabel = form < 2;
      List<String> names = new ArrayList<>();
      for (String name : table.header()) {
        if (name.equals(table.label()) ? withLabel : withUnused || needed.contains(name)) {
          names.add(name);
        }
      }
      boolean allowed = withLabel ? !labelAside : labelAside || !options.labelsRequired();
      if (allowed && names.size() == width) {
        fitting.add(names);
      }
    }
    return fitting.size() == 1 ? fitting.iterator().next() : null;
  }

  private void noteIgnored(Set<Integer> columns) {
    List<String> names = new ArrayList<>();
    for (int j = 0; j < head.width; j++) {
      if (columns.contains(j)) {
        names.add(head.describe(j));
      }
    }
    if (!names.isEmpty()) {
      notes.add("ignored " + Text.list(names));
    }
  }

  private static String quoted(List<String> names) {
    return Text.list(names.stream().map(Text::quote).toList());
  }
}
