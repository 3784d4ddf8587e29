package org.polytron.io.internal.read;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.NumberList;
import org.polytron.internal.cells.TagList;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.infer.Plan;
import org.polytron.io.internal.table.Chunk;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Names;

/** Reads a row's label, weight and group. One thread owns each instance. */
final class RowRoles {
  @Nullable String label;
  float weight = 1;
  long group;

  private final Plan plan;
  private final Notation notation;
  private final ReadOptions options;
  private final boolean predicts;

  /** The label that each of the part's entries has been found to be. */
  private @Nullable String[] labels = new String[0];

  RowRoles(Plan plan, Notation notation, ReadOptions options, boolean predicts) {
    this.plan = plan;
    this.notation = notation;
    this.options = options;
    this.predicts = predicts;
  }

  /** Reads the row that starts at a place. */
  void read(Chunk chunk, int at, Names names) {
    int column = plan.label();
    try {
      label = column < 0 ? null : label(chunk, Chunk.entry(chunk.cells[at + column]));
      column = plan.weight();
      weight = column < 0 ? 1 : weight(chunk.value(chunk.cells[at + column]));
      column = plan.group();
      group = column < 0 ? 0 : group(chunk.value(chunk.cells[at + column]));
    } catch (InvalidDataException e) {
      throw new InvalidDataException(names.describe(column) + ": " + e.getMessage(), e);
    }
  }

  /** Ends a part. */
  void forget() {
    Arrays.fill(labels, null);
  }

  private @Nullable String label(Chunk chunk, int entry) {
    if (entry < 0) {
      return label("", false);
    } else if (entry >= labels.length) {
      labels = Arrays.copyOf(labels, 2 * entry + 16);
    }
    if (labels[entry] == null) {
      Object cell = chunk.entries.value(entry);
      if (cell instanceof TagList || cell instanceof NumberList) {
        throw new InvalidDataException("expected one label, found a list");
      }
      labels[entry] = label(Cells.spell(cell), chunk.entries.isQuoted(entry));
    }
    return labels[entry];
  }

  private @Nullable String label(String cell, boolean quoted) {
    Schema.Layout layout = plan.table().layout();
    boolean number = Notation.readings(cell) != 0;
    boolean named = layout.labelMarks().contains(cell) && (quoted || options.schema() != null);
    if (number || named || !(cell.isEmpty() || layout.missing().contains(cell))) {
      // 1,0 is the class 1 to a spreadsheet that writes decimal commas.
      return number && notation == Notation.COMMA ? cell.replace(',', '.') : cell;
    }
    if (options.labelsRequired()) {
      throw new InvalidDataException(
          "expected a label, found "
              + (cell.isEmpty()
                  ? "an empty cell"
                  : Text.quote(cell) + ", which marks a missing cell")
              + (CellDecoder.mayBeName(cell) && options.schema() == null
                  ? "; if it is a class, give --missing ''"
                  : ""));
    }
    return null;
  }

  private float weight(Object cell) {
    if (cell instanceof Double number) {
      return number.floatValue();
    }
    return predicts && cell.equals("") ? 1 : (float) notation.read(Cells.spell(cell));
  }

  private long group(Object cell) {
    if (cell.equals("") && !predicts) {
      throw new InvalidDataException("expected a group, found an empty cell");
    }
    return ColumnSummary.hash(Labels.key(Cells.spell(cell)));
  }
}
