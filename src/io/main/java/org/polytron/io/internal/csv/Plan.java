package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.polytron.data.Schema;

/**
 * All that has been decided about a file's columns.
 *
 * @param features the file's column for each of the table's
 * @param label the label's column, or -1; and so for the weight and the group
 * @param guessed whether the label was taken for its place alone
 * @param notes what was decided, for the user
 */
record Plan(
    TableHead head,
    Schema.Table table,
    List<Integer> features,
    int label,
    int weight,
    int group,
    boolean guessed,
    List<String> notes) {
  /** The plan of a pass that makes no rows. */
  static Plan none(TableHead head) {
    return new Plan(
        head, new Schema.Table(List.of(), null), List.of(), -1, -1, -1, false, List.of());
  }

  /** The file's columns that are features of numbers. */
  List<Integer> numeric() {
    List<Integer> numeric = new ArrayList<>();
    for (int c = 0; c < features.size(); c++) {
      if (table.columns().get(c).isNumber()) {
        numeric.add(features.get(c));
      }
    }
    return numeric;
  }

  /** The same plan for a file whose column {@code places[j]} is this one's column j. */
  Plan moved(TableHead other, int[] places) {
    IntUnaryOperator place = column -> column < 0 ? -1 : places[column];
    return new Plan(
        other,
        table,
        features.stream().map(place::applyAsInt).toList(),
        place.applyAsInt(label),
        place.applyAsInt(weight),
        place.applyAsInt(group),
        guessed,
        notes);
  }

  Plan with(Schema.Table other) {
    return new Plan(head, other, features, label, weight, group, guessed, notes);
  }

  /** Whether a column is text, whose terms only the whole file can show. */
  boolean hasWords() {
    boolean words = false;
    for (Schema.Column column : table.columns()) {
      words |= column.content() instanceof Schema.Words;
    }
    return words;
  }

  /** Whether two plans make the same rows. A record's own equals is slow to start. */
  boolean readsLike(Plan other) {
    boolean same =
        label == other.label
            && features.equals(other.features)
            && Objects.equals(table.layout().decimal(), other.table.layout().decimal());
    for (int c = 0; same && c < features.size(); c++) {
      Schema.Column column = table.columns().get(c);
      Schema.Column twin = other.table.columns().get(c);
      same =
          column.categories().equals(twin.categories())
              && column.missing().equals(twin.missing())
              && Objects.equals(column.content(), twin.content());
    }
    return same && table.layout().labelMarks().equals(other.table.layout().labelMarks());
  }
}
