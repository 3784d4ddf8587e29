package org.polytron.data;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

    /** A table in the {@link Layout#USUAL usual layout}. */
    public Table(List<Column> columns, @Nullable String label, List<String> header) {
      this(columns, label, header, Layout.USUAL);
    }

    /** A table of these columns, and then the label. */
    public Table(List<Column> columns, @Nullable String label) {
      this(columns, label, header(columns, label));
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
        if (column.categories().isEmpty()) {
          names.add(column.name());
        }
        column.categories().forEach(category -> names.add(column.name() + "=" + category));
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
   * A column of numbers if it has no categories; else of text, with a feature for each category.
   *
   * @param missing what marks a missing cell in this column alone, such as a dash among numbers. A
   *     mark that is a category too is the category if it is quoted
   */
  record Column(String name, List<String> categories, List<String> missing) {
    /** Copies the lists. */
    public Column {
      categories = List.copyOf(categories);
      missing = List.copyOf(missing);
    }

    /** A column with no marks of its own. */
    public Column(String name, List<String> categories) {
      this(name, categories, List.of());
    }

    public int features() {
      return Math.max(1, categories.size());
    }
  }

  private static boolean hasSameFeatures(List<Column> one, List<Column> other) {
    boolean same = one.size() == other.size();
    for (int c = 0; same && c < one.size(); c++) {
      same =
          one.get(c).name().equals(other.get(c).name())
              && one.get(c).categories().equals(other.get(c).categories());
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
