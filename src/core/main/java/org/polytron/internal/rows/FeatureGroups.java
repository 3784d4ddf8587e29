package org.polytron.internal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.polytron.data.Schema;
import org.polytron.internal.text.Terms;

/**
 * The user's columns of a schema, each with its kind and its range of features. Outside a table,
 * each feature is a column of numbers.
 */
public final class FeatureGroups {
  /** More flags than this in one column come by the thousand, as a text's terms do. */
  public static final int FEW_FLAGS = 512;

  /** The features from one place up to another: a text's terms, or one column's many flags. */
  public record Wide(int from, int to, boolean terms) {}

  private final Schema schema;
  private final List<Schema.Column> columns;

  /** Each column's first feature, and then the number of features. */
  private final int[] firsts;

  private final List<Wide> wideGroups = new ArrayList<>();
  private final BitSet wide = new BitSet();
  private final BitSet terms = new BitSet();
  private final BitSet runs = new BitSet();
  private final BitSet ofTexts = new BitSet();

  public FeatureGroups(Schema schema) {
    this.schema = schema;
    this.columns = schema instanceof Schema.Table table ? table.columns() : List.of();
    this.firsts = new int[columns.size() + 1];
    for (int c = 0; c < columns.size(); c++) {
      Schema.Column column = columns.get(c);
      int content = firsts[c] + column.categories().size();
      int end = firsts[c] + column.features();
      firsts[c + 1] = end;
      addFlags(firsts[c], column.content() instanceof Schema.Tags ? end : content);
      if (column.content() instanceof Schema.Words words) {
        addWide(new Wide(content, end, true));
        terms.set(content, end);
        runs.set(content + Terms.firstRun(words), end);
        ofTexts.set(firsts[c], end);
      }
    }
  }

  private void addFlags(int from, int to) {
    if (to - from > FEW_FLAGS) {
      addWide(new Wide(from, to, false));
    }
  }

  private void addWide(Wide group) {
    wideGroups.add(group);
    wide.set(group.from, group.to);
  }

  public Schema schema() {
    return schema;
  }

  /** The column that a feature belongs to. */
  public int columnOf(int feature) {
    int at = columns.isEmpty() ? feature : Arrays.binarySearch(firsts, feature);
    return at >= 0 ? at : -2 - at;
  }

  public int firstFeature(int column) {
    return columns.isEmpty() ? column : firsts[column];
  }

  /** A column by its place. */
  public Schema.Column column(int column) {
    int base = schema instanceof Schema.Indexed indexed ? indexed.base() : 1;
    return columns.isEmpty()
        ? new Schema.Column(Integer.toString(column + base), List.of())
        : columns.get(column);
  }

  /** Whether most features are parts of columns, as the flags of categories are. */
  public boolean areMostlyParts() {
    return columns.size() < firsts[columns.size()] / 2;
  }

  public List<Wide> wideGroups() {
    return Collections.unmodifiableList(wideGroups);
  }

  /** The features in wide groups. */
  public int wideCount() {
    return wide.cardinality();
  }

  public boolean isWide(int feature) {
    return wide.get(feature);
  }

  public boolean isTerm(int feature) {
    return terms.get(feature);
  }

  /** Whether it is a term that is only a run of letters. */
  public boolean isRun(int feature) {
    return runs.get(feature);
  }

  /** Whether it is a term of a column of text, or one of that column's common values. */
  public boolean isOfText(int feature) {
    return ofTexts.get(feature);
  }

  /** The term or the common value that a feature {@link #isOfText of a text} stands for. */
  public String nameInText(int feature) {
    Schema.Column column = columns.get(columnOf(feature));
    int part = feature - firsts[columnOf(feature)];
    int values = column.categories().size();
    return part < values
        ? column.categories().get(part)
        : Objects.requireNonNull(column.content()).parts().get(part - values);
  }
}
