package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.Text;

/** Says, a line each, what a reader has made of a table. */
final class ReadingNotes {
  private final CsvReader reader;
  private final Plan plan;
  private final Consumer<String> listener;

  ReadingNotes(CsvReader reader, Consumer<String> listener) {
    this.reader = reader;
    this.plan = reader.plan;
    this.listener = listener;
  }

  /** Tells what a whole pass has done. */
  void conclude(boolean decimalComma) {
    TableHead head = plan.head();
    if (plan.label() >= 0) {
      listener.accept("the label is " + head.names.describe(plan.label()));
    }
    for (String note : plan.notes()) {
      listener.accept(note);
    }
    noteSkipped(head.titles, "line", " above the table");
    noteSkipped(reader.headers.get(), "repeat", " of the header");
    if (reader.empties.get() > 0) {
      listener.accept(
          (reader.predicts() ? "kept " : "skipped ")
              + Text.count(reader.empties.get(), "row")
              + " of empty cells");
    }
    if (head.header.isEmpty()) {
      listener.accept("there is no header: the first row is data");
    } else if (Notation.readings(head.header.get(head.width / 2)) != 0) {
      listener.accept("the first row is taken as a header whose names are numbers");
    } else if (!plan.table().layout().header()) {
      listener.accept("the first row is taken as a header, and the columns are matched by place");
    }
    if (decimalComma) {
      listener.accept("numbers have a decimal comma");
    }
    if (reader.options.schema() == null) {
      noteColumns(
          "one-hot encoded ",
          column -> !column.categories().isEmpty(),
          slot ->
              reader.decoders[slot].pools()
                  ? Text.count(size(slot) - 1, "value") + ", and one for the rare"
                  : Text.count(size(slot), "value"));
      noteColumns(
          "read as text: ",
          column -> column.content() instanceof Schema.Words,
          slot -> Text.count(size(slot), "term"));
      noteColumns(
          "read as dates or times: ",
          column -> column.content() instanceof Schema.Dates,
          slot -> Text.count(size(slot), "feature"));
      noteColumns(
          "read as lists: ",
          column -> column.content() instanceof Schema.Numbers,
          slot -> Text.count(size(slot), "number"));
    }
    noteColumns(
        "there are gaps in ",
        Schema.Column::isNumber,
        slot -> reader.gaps[slot] == 0 ? "" : Text.count(reader.gaps[slot], "missing cell"));
    noteColumns(
        "values that training never saw set no feature in ",
        column -> !column.categories().isEmpty(),
        slot ->
            reader.gaps[slot] == 0 || reader.decoders[slot].pools()
                ? ""
                : Text.count(reader.gaps[slot], "cell"));
  }

  /** Tells of the categories that the plan has beyond a model's. */
  void added(Schema.Table model) {
    noteColumns(
        "added categories to ",
        column -> true,
        slot -> {
          int added = size(slot) - model.columns().get(slot).features();
          return added == 0 ? "" : Text.count(added, "value");
        });
  }

  private int size(int slot) {
    return plan.table().columns().get(slot).features();
  }

  private void noteSkipped(long count, String noun, String rest) {
    if (count > 0) {
      listener.accept("skipped " + Text.count(count, noun) + rest);
    }
  }

  /** Lists the columns of a kind that have a detail. */
  private void noteColumns(String what, Predicate<Schema.Column> kind, IntFunction<String> detail) {
    List<String> items = new ArrayList<>();
    for (int slot = 0; slot < reader.decoders.length; slot++) {
      if (kind.test(plan.table().columns().get(slot)) && !detail.apply(slot).isEmpty()) {
        items.add(
            plan.head().names.describe(plan.features().get(slot))
                + " ("
                + detail.apply(slot)
                + ")");
      }
    }
    if (!items.isEmpty()) {
      listener.accept(what + Text.list(items));
    }
  }
}
