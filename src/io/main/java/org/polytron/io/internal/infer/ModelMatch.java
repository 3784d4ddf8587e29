package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Names;

/** Finds a model's columns in a later table: by name, or else by place. */
public final class ModelMatch {
  private final Schema.Table table;
  private final ReadOptions options;

  /**
   * The model's marks and its order of dates hold, unless the options give others for this table.
   */
  public ModelMatch(Schema.Table model, ReadOptions options) {
    this.table = overruled(model, options);
    this.options = options;
  }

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
                  column.categories(),
                  column.missing(),
                  new Schema.Dates(
                      dates.days(),
                      dates.times(),
                      options.dayFirst(),
                      dates.firstYear(),
                      dates.utc()))
              : column);
    }
    return new Schema.Table(
        columns,
        table.label(),
        table.header(),
        new Schema.Layout(
            old.delimiter(), old.header(), old.quotes(), old.decimal(), marks, old.labelMarks()));
  }

  /** The model's table as it reads this one. */
  public Schema.Table table() {
    return table;
  }

  /** Refuses a table that lacks a column. */
  public Plan plan(Heading heading) {
    boolean named = table.layout().header() && heading.named();
    Names names = named ? heading.names() : byPlace(heading);
    if (names == null) {
      throw heading.fault(
          "the table's "
              + Text.count(heading.width(), "column")
              + " cannot be matched by name or by place to the training data's "
              + table.header().size()
              + ": "
              + Text.quoted(table.header())
              + (table.layout().header() ? "; give it a header, or" : ";")
              + " drop columns with --ignore");
    }
    if (!lacking(names).isEmpty()) {
      throw new MalformedFileException(
          heading.source(),
          named ? heading.line() : 0,
          (lacking(names).size() == table.columns().size() && heading.line() > 0
                  ? "if this row is data, give --no-header; "
                  : "")
              + "the model needs columns that the header lacks: "
              + Text.quoted(lacking(names)));
    }
    List<Integer> features = new ArrayList<>();
    Set<Integer> others = new TreeSet<>();
    for (int j = 0; j < heading.width(); j++) {
      others.add(j);
    }
    for (Schema.Column column : table.columns()) {
      features.add(take(others, names.named(column.name())));
    }
    if (named && options.label() != null && features.contains(names.named(options.label()))) {
      throw heading.fault(Text.quote(options.label()) + " is a feature, and cannot be the label");
    }
    int label = take(others, names.find(options.label()));
    label = label >= 0 || table.label() == null ? label : take(others, names.named(table.label()));
    int weight = take(others, names.find(options.weight()));
    int group = take(others, names.find(options.group()));
    if (label < 0 && options.labelsRequired()) {
      label = take(others, LabelChoice.byName(heading, List.copyOf(others)));
      if (label < 0) {
        String wanted = options.label() != null ? options.label() : table.label();
        throw heading.fault(
            "there is no label column"
                + (wanted == null ? "" : " " + Text.quote(wanted))
                + LabelChoice.ASK);
      }
    }
    List<String> notes = new ArrayList<>();
    Plan.noteIgnored(heading, others, "", notes);
    for (int j = 0; j < heading.width(); j++) {
      if (!others.contains(j)) {
        Plan.checkUsable(heading, j, "");
      }
    }
    return new Plan(table, features, label, weight, group, false, notes);
  }

  private static int take(Set<Integer> free, int column) {
    return free.remove(column) ? column : -1;
  }

  /** The model's columns that none of these names is. */
  public List<String> lacking(Names names) {
    List<String> lacking = new ArrayList<>();
    Set<Integer> used = new HashSet<>(List.of(-1));
    for (Schema.Column column : table.columns()) {
      if (!used.add(names.named(column.name()))) {
        lacking.add(column.name());
      }
    }
    return lacking;
  }

  /**
   * The training file's names for this file's columns, if one way fits. Options may set some aside.
   */
  public @Nullable Names byPlace(Heading heading) {
    Set<Integer> aside = new TreeSet<>();
    for (String column : options.ignored()) {
      aside.add(heading.names().find(column));
    }
    int given = heading.names().find(options.label());
    aside.add(given);
    aside.remove(-1);
    List<String> names = layout(heading.width() - aside.size(), given >= 0);
    if (names == null) {
      // The options may be the training file's, and name columns that this one lacks.
      names = layout(heading.width(), false);
      return names == null || (given >= 0 && !names.get(given).equals(table.label()))
          ? null
          : new Names(names);
    }
    for (int column : aside) {
      names.add(column, column == given && table.label() != null ? table.label() : "set aside");
    }
    return new Names(names);
  }

  /** The one way to have this many of the training file's columns: with or without those unused. */
  private @Nullable List<String> layout(int width, boolean labelAside) {
    Set<String> unused = new HashSet<>(table.ignored());
    Set<List<String>> fitting = new HashSet<>();
    for (int form = 0; form < 4; form++) {
      boolean withUnused = form % 2 == 0;
      boolean withLabel = form < 2;
      List<String> names = new ArrayList<>();
      for (String name : table.header()) {
        if (name.equals(table.label()) ? withLabel : withUnused || !unused.contains(name)) {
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
}
