package org.polytron.spark;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.rows.RowsBuilder;

/**
 * A training row as it crosses the network: only its non-zeros, in one array of bytes. The bytes
 * begin with a hash of the rest, so sorting rows puts them in a random but repeatable order.
 */
record PackedRow(int label, float weight, int features, int[] indices, double[] values) {
  private static final int HEADER_BYTES = 4 * Integer.BYTES;
  private static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  /** Checks a row of a label, a weight and a vector. */
  static PackedRow of(Row row) {
    if (row.anyNull()) {
      String column = row.isNullAt(0) ? "label" : row.isNullAt(1) ? "weight" : "features";
      throw new InvalidDataException(column + ": expected a value in every row, found null");
    }
    double label = row.getDouble(0);
    if (!(label >= 0 && label < Limits.MAX_CLASSES && label == Math.rint(label))) {
      throw new InvalidDataException(
          "label: expected a whole number from 0 to %d, as StringIndexer gives, found %s"
              .formatted(Limits.MAX_CLASSES - 1, label));
    }
    SparseVector vector = row.<Vector>getAs(2).toSparse();
    return new PackedRow(
        (int) label, row.getFloat(1), vector.size(), vector.indices(), vector.values());
  }

  static PackedRow unpack(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).position(Integer.BYTES);
    int count = (bytes.length - HEADER_BYTES) / ENTRY_BYTES;
    PackedRow row =
        new PackedRow(in.getInt(), in.getFloat(), in.getInt(), new int[count], new double[count]);
    in.asIntBuffer().get(row.indices);
    in.position(HEADER_BYTES + count * Integer.BYTES).asDoubleBuffer().get(row.values);
    return row;
  }

  byte[] pack() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + indices.length * ENTRY_BYTES);
    out.position(Integer.BYTES).putInt(label).putFloat(weight).putInt(features);
    out.asIntBuffer().put(indices);
    out.position(HEADER_BYTES + indices.length * Integer.BYTES).asDoubleBuffer().put(values);
    return out.putInt(0, (int) Seeds.derive(0, Arrays.hashCode(out.array()))).array();
  }

  /** Adds the row, with its weight times a factor. */
  void addTo(RowsBuilder builder, double factor) {
    builder.add(
        indices, values, indices.length, Integer.toString(label), (float) (weight * factor));
  }
}
