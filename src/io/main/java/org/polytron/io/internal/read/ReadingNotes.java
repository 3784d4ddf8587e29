package org.polytron.io.internal.read;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.infer.Plan;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Names;

/** Says, a line each, what a reader has made of a table. */
public final class ReadingNotes {
  private final Plan plan;
  private final Names names;
  private final Consumer<String> listener;

  ReadingNotes(Plan plan, Heading heading, Consumer<String> listener) {
    this.plan = plan;
    this.names = heading.names();
    this.listener = listener;
  }

  /** What a column of some content holds, in a word or two. */
  public static String kindOf(Schema.Content content) {
    if (content instanceof Schema.Words || content instanceof Schema.Tags) {
      return content instanceof Schema.Words ? "text" : "tags";
    } else if (content instanceof Schema.Dates || content instanceof Schema.Durations) {
      return content instanceof Schema.Dates ? "dates or times" : "durations";
    }
    return content instanceof Schema.Numbers ? "lists" : "numbers with units";
  }

  /** Tells what a whole pass has done. */
  void conclude(List<String> ofSource, Featurizer made, boolean training) {
    if (plan.label() >= 0) {
      listener.accept("the label is " + names.describe(plan.label()));
    }
    plan.notes().forEach(listener);
    ofSource.forEach(listener);
    if (made.notation == Notation.COMMA) {
      listener.accept("numbers have a decimal comma");
    }
    SequencedMap<String, List<String>> lines = new LinkedHashMap<>();
    for (int c = 0; c < made.gaps.length && training; c++) {
      Schema.Column column = plan.table().columns().get(c);
      int values = column.categories().size();
      if (column.content() != null) {
        String unit = column.content() instanceof Schema.Words ? "term" : "feature";
        add(
            lines,
            "read as " + kindOf(column.content()) + ": ",
            c,
            Text.count(column.content().features(), unit)
                + (values == 0 ? "" : ", and " + Text.count(values, "common value")));
      } else if (values > 0) {
        add(
            lines,
            "one-hot encoded ",
            c,
            made.decoders[c].pools()
                ? Text.count(values - 1, "value") + ", and one for the rare"
                : Text.count(values, "value"));
      }
    }
    for (int c = 0; c < made.gaps.length; c++) {
      Schema.Column column = plan.table().columns().get(c);
      if (made.gaps[c] > 0 && column.isNumber()) {
        add(lines, "there are gaps in ", c, Text.count(made.gaps[c], "missing cell"));
      } else if (made.gaps[c] > 0 && !made.decoders[c].pools()) {
        add(
            lines,
            column.content() instanceof Schema.Amounts
                ? "cells with no number in a usual unit count as missing in "
                : "values that training never saw set no feature in ",
            c,
            Text.count(made.gaps[c], "cell"));
      }
    }
    say(lines);
  }

  /** Tells of the categories that the plan has beyond a model's. */
  void added(Schema.Table model) {
    SequencedMap<String, List<String>> lines = new LinkedHashMap<>();
    for (int c = 0; c < model.columns().size(); c++) {
      int added = plan.table().columns().get(c).features() - model.columns().get(c).features();
      if (added > 0) {
        add(lines, "added categories to ", c, Text.count(added, "value"));
      }
    }
    say(lines);
  }

  /** Adds a feature column to the line that starts so. */
  private void add(Map<String, List<String>> lines, String start, int column, String detail) {
    lines.putIfAbsent(start, new ArrayList<>());
    Objects.requireNonNull(lines.get(start))
        .add(names.describe(plan.features().get(column)) + " (" + detail + ")");
  }

  private void say(Map<String, List<String>> lines) {
    for (Map.Entry<String, List<String>> line : lines.entrySet()) {
      listener.accept(line.getKey() + Text.list(line.getValue()));
    }
  }
}
