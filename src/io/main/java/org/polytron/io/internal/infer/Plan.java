package org.polytron.io.internal.infer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.table.Heading;

/**
 * All that has been decided about a table's columns.
 *
 * @param features the source's column for each of the schema's
 * @param label the label's column, or -1; and so for the weight and the group
 * @param guessed whether the label was taken for its place alone
 * @param notes what was decided, for the user
 */
public record Plan(
    Schema.Table table,
    List<Integer> features,
    int label,
    int weight,
    int group,
    boolean guessed,
    List<String> notes) {
  /** The source's columns that are features of numbers. */
  public List<Integer> numeric() {
    List<Integer> numeric = new ArrayList<>();
    for (int c = 0; c < features.size(); c++) {
      if (table.columns().get(c).isNumber()) {
        numeric.add(features.get(c));
      }
    }
    return numeric;
  }

  /** The same plan for another schema of these columns. */
  public Plan with(Schema.Table other) {
    return new Plan(other, features, label, weight, group, guessed, notes);
  }

  /** Whether two plans make the same rows. A record's own equals is slow to start. */
  public boolean readsLike(Plan other) {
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

  /** Adds the note on some columns that are left out, if there are any. */
  static void noteIgnored(
      Heading heading, Collection<Integer> columns, String why, List<String> notes) {
    List<String> names = new ArrayList<>();
    for (int column : columns) {
      names.add(heading.names().describe(column));
    }
    if (!names.isEmpty()) {
      notes.add("ignored " + Text.list(names) + why);
    }
  }

  /** Refuses a column whose type can be neither a feature nor a label. */
  static void checkUsable(Heading heading, int column, String cure) {
    String held = heading.fields().get(column).unusable();
    if (held != null) {
      throw heading.fault(
          heading.names().describe(column)
              + " holds "
              + held
              + ", which Polytron cannot use"
              + cure);
    }
  }
}
