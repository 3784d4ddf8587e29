package org.polytron.parquet.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.io.internal.columns.Field;

/** Finds a table's columns in a file's nested types. */
final class ParquetLayout {
  private static final List<String> SPARK_VECTOR = List.of("type", "size", "indices", "values");

  private final MessageType schema;
  private final FrameNotes notes;
  private final VersionParser.@Nullable ParsedVersion writer;

  /** The columns of a model, which reads them as it did in training. */
  private final Map<String, Schema.Column> trained = new HashMap<>();

  private final List<ParquetColumn> columns = new ArrayList<>();

  ParquetLayout(FileMetaData meta, Schema.@Nullable Table model) {
    this.schema = meta.getSchema();
    this.notes = new FrameNotes(meta.getKeyValueMetaData());
    this.writer = writer(meta.getCreatedBy());
    if (model != null) {
      model.columns().forEach(column -> trained.put(column.name(), column));
    }
  }

  /** The library works around the faults of some writers. */
  private static VersionParser.@Nullable ParsedVersion writer(String name) {
    try {
      return VersionParser.parse(name);
    } catch (VersionParser.VersionParseException | RuntimeException _) {
      return null;
    }
  }

  /** A data frame's index comes first, as in its CSV. */
  List<ParquetColumn> columns() {
    addFields(schema, List.of());
    columns.sort(Comparator.comparing(column -> !notes.index.contains(column.field().name())));
    return columns;
  }

  private void addFields(GroupType group, List<String> above) {
    for (Type type : group.getFields()) {
      List<String> path = below(above, type);
      String name = String.join(".", path);
      if (type.isPrimitive()
          || type.isRepetition(Type.Repetition.REPEATED)
          || type.getLogicalTypeAnnotation() != null) {
        columns.add(column(name, type, path));
      } else if (isSparkVector(type.asGroupType()) && !trained.containsKey(name + ".values")) {
        columns.add(
            new ParquetColumn(
                new Field(name, Field.Type.EVIDENT),
                type.asGroupType().getFields().stream()
                    .flatMap(part -> column(name, part, below(path, part)).leaves().stream())
                    .toList()));
      } else {
        addFields(type.asGroupType(), path);
      }
    }
  }

  private static List<String> below(List<String> above, Type type) {
    List<String> path = new ArrayList<>(above);
    path.add(type.getName());
    return path;
  }

  private static boolean isSparkVector(GroupType group) {
    return group.getFields().stream().map(Type::getName).toList().equals(SPARK_VECTOR);
  }

  /** A value, or a list of numbers or of strings. */
  private ParquetColumn column(String name, Type type, List<String> path) {
    List<String> inner = new ArrayList<>(path);
    int itemLevel = 0;
    Type part = type;
    while (true) {
      if (part.isRepetition(Type.Repetition.REPEATED)) {
        itemLevel = schema.getMaxDefinitionLevel(inner.toArray(new String[0]));
      }
      boolean plain =
          part.getLogicalTypeAnnotation() == null
              || part.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation;
      if (part.isPrimitive() || !plain || part.asGroupType().getFieldCount() != 1) {
        break;
      }
      part = part.asGroupType().getType(0);
      inner.add(part.getName());
    }
    if (!part.isPrimitive()) {
      return unusable(name, "maps or nested records");
    }
    ColumnDescriptor descriptor = schema.getColumnDescription(inner.toArray(new String[0]));
    ParquetValues values = ParquetValues.of(descriptor.getPrimitiveType(), note(name));
    if (values.unusable() != null) {
      return unusable(name, values.unusable());
    }
    if (descriptor.getMaxRepetitionLevel() > (values.type() == Field.Type.EVIDENT ? 0 : 1)) {
      return unusable(name, "lists of what are neither numbers nor strings");
    }
    return new ParquetColumn(
        new Field(name, itemLevel > 0 ? Field.Type.EVIDENT : typeOf(name, values)),
        List.of(new Leaf(descriptor, values, itemLevel, writer)));
  }

  private Field.Type typeOf(String name, ParquetValues values) {
    if (notes.index.contains(name)) {
      return Field.Type.KEY;
    }
    return values.type() == Field.Type.NUMBER && notes.of(name).categorical()
        ? Field.Type.NOMINAL
        : values.type();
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
