package org.polytron.parquet.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Text;
import org.polytron.io.internal.records.RecordWriter;
import org.polytron.io.internal.records.Records;
import org.polytron.io.internal.source.Input;

/** One column of the table: a value, a field of a struct, or a list of numbers or of strings. */
final class ParquetColumn {
  private final Records.Field field;

  /** Null for a column that cannot be used. */
  private final @Nullable ColumnDescriptor leaf;

  private final ParquetValues values;

  /** For a list, the definition level from which it has an item; else 0. */
  private final int itemLevel;

  private @Nullable ColumnReader reader;
  private long valuesLeft;

  private ParquetColumn(
      String name, @Nullable ColumnDescriptor leaf, ParquetValues values, int itemLevel) {
    boolean strings = values.type() == Records.Type.STRING;
    this.field =
        new Records.Field(
            name,
            itemLevel == 0 ? values.type() : strings ? Records.Type.TEXT : Records.Type.EVIDENT,
            values.description());
    this.leaf = values.type() == Records.Type.UNUSABLE ? null : leaf;
    this.values = values;
    this.itemLevel = itemLevel;
  }

  static List<ParquetColumn> of(MessageType schema) {
    List<ParquetColumn> columns = new ArrayList<>();
    addFields(schema, schema, List.of(), columns);
    return columns;
  }

  private static void addFields(
      MessageType schema, GroupType group, List<String> above, List<ParquetColumn> columns) {
    for (Type type : group.getFields()) {
      List<String> path = Stream.concat(above.stream(), Stream.of(type.getName())).toList();
      if (type.isPrimitive()
          || type.isRepetition(Type.Repetition.REPEATED)
          || type.getLogicalTypeAnnotation() != null) {
        columns.add(of(schema, type, path));
      } else {
        addFields(schema, type.asGroupType(), path, columns);
      }
    }
  }

  private static ParquetColumn of(MessageType schema, Type type, List<String> path) {
    String name = String.join(".", path);
    List<String> inner = new ArrayList<>(path);
    int itemLevel = 0;
    Type part = type;
    while (true) {
      if (part.isRepetition(Type.Repetition.REPEATED)) {
        itemLevel = schema.getMaxDefinitionLevel(inner.toArray(String[]::new));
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
      return new ParquetColumn(name, null, ParquetValues.unusable("maps or nested records"), 0);
    }
    ColumnDescriptor leaf = schema.getColumnDescription(inner.toArray(String[]::new));
    ParquetValues values = ParquetValues.of(leaf.getPrimitiveType());
    boolean listable = values.type() == Records.Type.NUMBER || values.type() == Records.Type.STRING;
    return leaf.getMaxRepetitionLevel() > (listable ? 1 : 0)
        ? new ParquetColumn(
            name, null, ParquetValues.unusable("lists of what are neither numbers nor strings"), 0)
        : new ParquetColumn(name, leaf, values, itemLevel);
  }

  Records.Field field() {
    return field;
  }

  /** Moves to a row group. */
  void open(ColumnReadStore store, PageReadStore pages) {
    if (leaf != null) {
      reader = store.getColumnReader(leaf);
      valuesLeft = pages.getPageReader(leaf).getTotalValueCount();
    }
  }

  void writeNext(RecordWriter out) {
    if (reader == null) {
      out.missing();
    } else if (itemLevel == 0 || reader.getCurrentDefinitionLevel() < itemLevel) {
      writeValue(reader, out);
    } else if (field.type() == Records.Type.TEXT) {
      StringBuilder words = new StringBuilder();
      do {
        words.append(isPresent(reader) ? reader.getBinary().toStringUsingUTF8() : "").append(' ');
        consume(reader);
      } while (goesOn(reader) && words.length() <= Input.MAX_RECORD);
      out.text(words.toString());
    } else {
      out.beginList();
      do {
        writeValue(reader, out);
      } while (goesOn(reader));
      out.endList();
    }
  }

  private void writeValue(ColumnReader from, RecordWriter out) {
    if (isPresent(from)) {
      values.writer().accept(from, out);
    } else {
      out.missing();
    }
    consume(from);
  }

  private static boolean isPresent(ColumnReader from) {
    return from.getCurrentDefinitionLevel() == from.getDescriptor().getMaxDefinitionLevel();
  }

  private void consume(ColumnReader from) {
    if (valuesLeft-- == 0) {
      throw new InvalidDataException(
          "the Parquet file is damaged: the column "
              + Text.quote(field.name())
              + " ends before its rows do");
    }
    from.consume();
  }

  private boolean goesOn(ColumnReader from) {
    return valuesLeft > 0 && from.getCurrentRepetitionLevel() > 0;
  }
}
