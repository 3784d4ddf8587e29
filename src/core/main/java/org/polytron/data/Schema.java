package org.polytron.data;

import java.util.ArrayList;
import java.util.List;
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
  record Table(List<Column> columns, @Nullable String label, List<String> header)
      implements Schema {
    /** Copies the lists. */
    public Table {
      columns = List.copyOf(columns);
      header = List.copyOf(header);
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
   * A column of numbers if it has no categories; else of text, with a feature for each category.
   */
  record Column(String name, List<String> categories) {
    /** Copies the list. */
    public Column {
      categories = List.copyOf(categories);
    }

    public int features() {
      return Math.max(1, categories.size());
    }
  }

  /** Refuses data whose features do not mean what this schema's do. */
  default void checkAccepts(Schema data) {
    String cure = "; read it with the model's schema";
    if (this instanceof Table table
        && data instanceof Table other
        && !table.columns().equals(other.columns())) {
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
