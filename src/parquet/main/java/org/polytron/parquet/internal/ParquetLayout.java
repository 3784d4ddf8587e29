package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.io.internal.columns.Field;

/** Finds a table's columns in a file's nested types. */
final class ParquetLayout {
  private static final List<String> SPARK_VECTOR = List.of("type", "size", "indices", "values");

  private final FrameNotes notes;

  /** The columns of a model, which reads them as it did in training. */
  private final Map<String, Schema.Column> trained = new HashMap<>();

  private final List<ParquetColumn> index = new ArrayList<>();
  private final List<ParquetColumn> others = new ArrayList<>();

  ParquetLayout(FileMetaData footer, Schema.@Nullable Table model) {
    Map<String, String> metadata = new HashMap<>();
    for (KeyValue pair :
        Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
      metadata.put(pair.getKey(), pair.getValue());
    }
    this.notes = new FrameNotes(metadata);
    for (Schema.Column column : model == null ? List.<Schema.Column>of() : model.columns()) {
      trained.put(column.name(), column);
    }
    addFields(Node.root(requireNonNull(footer.getSchema())), "");
  }

  /** A data frame's index comes first, as in its CSV. */
  List<ParquetColumn> columns() {
    List<ParquetColumn> all = new ArrayList<>(index);
    all.addAll(others);
    return all;
  }

  private void addFields(Node group, String prefix) {
    for (Node node : group.children) {
      String name = prefix + node.name();
      if (node.isLeaf() || node.isRepeated() || !node.meaning().isEmpty()) {
        (notes.index.contains(name) ? index : others).add(column(name, node));
      } else if (node.children.stream().map(Node::name).toList().equals(SPARK_VECTOR)
          && !trained.containsKey(name + ".values")) {
        others.add(
            new ParquetColumn(
                new Field(name, Field.Type.EVIDENT),
                node.children.stream()
                    .flatMap(part -> column(name, part).leaves().stream())
                    .toList()));
      } else {
        addFields(node, name + ".");
      }
    }
  }

  /** A value, or a list of numbers or of strings. */
  private ParquetColumn column(String name, Node top) {
    Node node = top;
    int itemLevel = node.isRepeated() ? node.definition : 0;
    while (node.children.size() == 1 && List.of("", "LIST").contains(node.meaning())) {
      node = node.children.get(0);
      itemLevel = node.isRepeated() ? node.definition : itemLevel;
    }
    if (!node.isLeaf()) {
      return unusable(name, "maps or nested records");
    }
    ParquetValues values = new ParquetValues(node, note(name));
    if (values.unusable != null) {
      return unusable(name, values.unusable);
    }
    if (node.repetition > (values.type == Field.Type.EVIDENT ? 0 : 1)) {
      return unusable(name, "lists of what are neither numbers nor strings");
    }
    return new ParquetColumn(
        new Field(name, itemLevel > 0 ? Field.Type.EVIDENT : typeOf(name, values.type)),
        List.of(new Leaf(node, values, itemLevel)));
  }

  private Field.Type typeOf(String name, Field.Type stored) {
    if (notes.index.contains(name)) {
      return Field.Type.KEY;
    }
    return stored == Field.Type.NUMBER && notes.of(name).categorical()
        ? Field.Type.NOMINAL
        : stored;
  }

  /** A model of format version 2 took a duration for its number, and a timestamp by UTC's clock. */
  private FrameNotes.Note note(String name) {
    Schema.Column column = trained.get(name);
    return column != null
            && (column.isNumber()
                || (column.content() instanceof Schema.Dates dates && dates.utc()))
        ? FrameNotes.Note.NONE
        : notes.of(name);
  }

  private static ParquetColumn unusable(String name, String held) {
    return new ParquetColumn(new Field(name, Field.Type.EVIDENT, held), List.of());
  }
}
