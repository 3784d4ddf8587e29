package org.polytron.parquet.internal;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/** One column of the table: a value, a list, one of Spark's vectors, or what cannot be used. */
final class ParquetColumn {
  private final Field field;
  private final List<Leaf> leaves;
  private final CellColumn cells = new CellColumn();

  /** A column of one leaf, of a vector's four, or of none. */
  ParquetColumn(Field field, List<Leaf> leaves) {
    this.field = field;
    this.leaves = leaves;
  }

  Field field() {
    return field;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  /** The next rows. */
  CellColumn read(int rows) throws IOException {
    cells.clear(rows);
    if (leaves.size() == 1 && !leaves.get(0).isList()) {
      leaves.get(0).readValues(cells, rows);
      return cells;
    }
    for (int row = 0; row < rows; row++) {
      cells.set(
          row,
          switch (leaves.size()) {
            case 1 -> CellColumn.cell(leaves.get(0).readList());
            case 4 -> vector();
            default ->
                new InvalidDataException(
                    "it holds " + field.unusable() + ", which Polytron cannot use");
          });
    }
    return cells;
  }

  /** A sparse vector has a size and indices, and a dense one only values. */
  private Object vector() throws IOException {
    leaves.get(0).readList();
    double[] size = numbers(leaves.get(1));
    double[] indices = numbers(leaves.get(2));
    double[] values = numbers(leaves.get(3));
    if (size.length == 0) {
      return CellColumn.cell(values.length == 0 ? null : values);
    }
    int[] places = new int[indices.length];
    Arrays.setAll(places, p -> (int) indices[p]);
    return CellColumn.sparse((int) size[0], places, values);
  }

  private static double[] numbers(Leaf leaf) throws IOException {
    return leaf.readList() instanceof double[] numbers ? numbers : new double[0];
  }
}
