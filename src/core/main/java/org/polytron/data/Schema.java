package org.polytron.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.kernel.Matrix;

/** Where the features came from: what a model must remember to read new data the same way. */
public sealed interface Schema {
  int features();

  /** A name for each feature. */
  default List<String> featureNames() {
    int first = this instanceof Indexed indexed ? indexed.base() : 1;
    List<String> names = new ArrayList<>(features());
    for (int feature = 0; feature < features(); feature++) {
      names.add(Integer.toString(feature + first));
    }
    return names;
  }

  /** Rows of one fixed length, whose features have no names. */
  record Plain(int features) implements Schema {}

  /** Grey images, row by row. */
  record Image(int height, int width) implements Schema {
    @Override
    public int features() {
      return Math.multiplyExact(height, width);
    }
  }

  /**
   * Sparse rows whose indices count from {@code base} in their file. Other data may be narrower or
   * wider: absent features are zero, and unknown ones are ignored.
   */
  record Indexed(int features, int base) implements Schema {}

  /**
   * A table's feature columns, in feature order, and the name of its label column.
   *
   * @param header the names of all the training file's columns, ignored ones too, in file order:
   *     what the columns of a later file without a header are taken to be
   */
  record Table(List<Column> columns, @Nullable String label, List<String> header, Layout layout)
      implements Schema {
    /** Copies the lists. */
    public Table {
      columns = List.copyOf(columns);
      header = List.copyOf(header);
    }

    /** A table of these columns and then the label, in the {@link Layout#USUAL usual layout}. */
    public Table(List<Column> columns, @Nullable String label) {
      this(columns, label, header(columns, label), Layout.USUAL);
    }

    private static List<String> header(List<Column> columns, @Nullable String label) {
      List<String> names = new ArrayList<>();
      for (Column column : columns) {
        names.add(column.name());
      }
      if (label != null) {
        names.add(label);
      }
      return names;
    }

    /** The training file's columns that are neither features nor the label, such as ids. */
    public List<String> ignored() {
      Set<String> unused = new LinkedHashSet<>(header);
      unused.remove(label);
      for (Column column : columns) {
        unused.remove(column.name());
      }
      return List.copyOf(unused);
    }

    @Override
    public int features() {
      int features = 0;
      for (Column column : columns) {
        features += column.features();
      }
      return features;
    }

    @Override
    public List<String> featureNames() {
      List<String> names = new ArrayList<>();
      for (Column column : columns) {
        names.addAll(column.featureNames());
      }
      return names;
    }
  }

  /**
   * How a table's training file was written. Later files are read so too, unless they plainly show
   * otherwise.
   *
   * @param delimiter what stands between cells; a space is any run of blanks
   * @param header whether a row named the columns
   * @param quotes whether quotes enclose cells; null if they do unless they look stray
   * @param decimal the decimal mark; null if no cell showed it
   * @param missing what marks a missing cell, besides an empty one
   * @param labelMarks those of the marks that were the names of classes, as NA may be
   */
  record Layout(
      char delimiter,
      boolean header,
      @Nullable Boolean quotes,
      @Nullable Character decimal,
      List<String> missing,
      List<String> labelMarks) {
    public static final Layout USUAL =
        new Layout(
            ',',
            true,
            null,
            null,
            List.of("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"),
            List.of());

    /** Copies the lists. */
    public Layout {
      missing = List.copyOf(missing);
      labelMarks = List.copyOf(labelMarks);
    }
  }

  /**
   * A column with a feature for each category and then those of its content, or with neither a
   * column of numbers.
   *
   * @param missing what marks a missing cell in this column alone, such as a dash among numbers. A
   *     mark that is a category too is the category if it is quoted
   */
  record Column(
      String name, List<String> categories, List<String> missing, @Nullable Content content) {
    /** Copies the lists. */
    public Column {
      categories = List.copyOf(categories);
      missing = List.copyOf(missing);
      if (content != null && content.features() < 1) {
        throw new InvalidDataException("the content of the column '" + name + "' is empty");
      }
    }

    /** A column of categories, or of numbers if there are none. */
    public Column(String name, List<String> categories) {
      this(name, categories, List.of(), null);
    }

    public int features() {
      return Math.max(1, categories.size() + (content == null ? 0 : content.features()));
    }

    /** Whether each cell is one number. */
    public boolean isNumber() {
      return content == null && categories.isEmpty();
    }

    /** A name for each feature. */
    public List<String> featureNames() {
      List<String> names = new ArrayList<>();
      categories.forEach(category -> names.add(name + "=" + category));
      if (content != null) {
        content.parts().forEach(part -> names.add(name + ":" + part));
      }
      return isNumber() ? List.of(name) : names;
    }
  }

  /** What a column holds that is neither plain numbers nor categories. */
  sealed interface Content {
    default int features() {
      return parts().size();
    }

    /** What each feature stands for. */
    List<String> parts();
  }

  /**
   * Text.
   *
   * @param parts words and pairs of words, and then runs of letters, each after a {@code #}
   * @param weights how rare each of those was in training
   */
  record Words(List<String> parts, float[] weights) implements Content {
    /** Checks that each term has a weight. */
    public Words {
      parts = List.copyOf(parts);
      if (weights.length != parts.size() || !Matrix.isFinite(weights, 0, weights.length)) {
        throw new InvalidDataException("words: expected a finite weight for each term");
      }
    }

    @Override
    public int features() {
      return weights.length;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Words that
          && Arrays.equals(weights, that.weights)
          && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(weights);
    }
  }

  /**
   * Dates, times of day, or both.
   *
   * @param dayFirst whether 1/2/2020 is in February; null if training had no such cell
   * @param firstYear the first of the hundred years that two digits stand for; null if training
   *     spanned more
   * @param utc whether Parquet's timestamps are read by UTC's clock and not by their zone's, as in
   *     models of format version 2
   */
  record Dates(
      boolean days,
      boolean times,
      @Nullable Boolean dayFirst,
      @Nullable Integer firstYear,
      boolean utc)
      implements Content {
    @Override
    public List<String> parts() {
      List<String> parts = new ArrayList<>();
      if (days) {
        parts.addAll(List.of("days since 1970", "day of year", "year sine", "year cosine"));
        parts.addAll(
            List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"));
      }
      if (times) {
        parts.addAll(List.of("hour", "day sine", "day cosine"));
      }
      return parts;
    }
  }

  /** Spans of time. */
  record Durations() implements Content {
    @Override
    public List<String> parts() {
      return List.of("seconds");
    }
  }

  /** Numbers with units, in lower case. The empty unit is that of a bare number. */
  record Amounts(List<String> units) implements Content {
    /** Copies the list. */
    public Amounts {
      units = List.copyOf(units);
    }

    @Override
    public int features() {
      return units.size() > 1 ? 1 + units.size() : 1;
    }

    @Override
    public List<String> parts() {
      List<String> parts = new ArrayList<>(List.of("number"));
      units
          .subList(0, features() - 1)
          .forEach(unit -> parts.add(unit.isEmpty() ? "no unit" : "in " + unit));
      return parts;
    }
  }

  /** Any number of names in a cell, each of which has a flag under its name in lower case. */
  record Tags(List<String> parts) implements Content {
    /** Copies the list. */
    public Tags {
      parts = List.copyOf(parts);
    }
  }

  /** Lists of numbers that all have one length, such as embeddings. */
  record Numbers(int features) implements Content {
    @Override
    public List<String> parts() {
      return new Plain(features).featureNames();
    }
  }

  private static boolean hasSameFeatures(List<Column> one, List<Column> other) {
    boolean same = one.size() == other.size();
    for (int c = 0; same && c < one.size(); c++) {
      same =
          one.get(c).name().equals(other.get(c).name())
              && one.get(c).categories().equals(other.get(c).categories())
              && Objects.equals(one.get(c).content(), other.get(c).content());
    }
    return same;
  }

  /** Refuses data whose features do not mean what this schema's do. */
  default void checkAccepts(Schema data) {
    String cure = "; read it with the model's schema";
    if (this instanceof Table table
        && data instanceof Table other
        && !hasSameFeatures(table.columns(), other.columns())) {
      throw new InvalidDataException(
          "the data's columns or categories differ from the model's" + cure);
    }
    if (this instanceof Indexed indexed
        && data instanceof Indexed other
        && indexed.base() != other.base()) {
      throw new InvalidDataException(
          "the data's indices count from "
              + other.base()
              + " and the model's from "
              + indexed.base()
              + cure);
    }
    if (!(data instanceof Indexed)
        && data.features() != features()
        && !(this instanceof Indexed && data.features() > features())) {
      throw new InvalidDataException(
          "the data has " + data.features() + " features and the model " + features());
    }
  }
}
