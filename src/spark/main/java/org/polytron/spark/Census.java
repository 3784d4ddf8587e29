package org.polytron.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import org.polytron.data.InvalidDataException;

/** Counts of some rows: in all, and by label. */
final class Census implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  long rows;
  long nonZeros;
  int features;
  private long[] classRows = new long[0];
  private double[] classWeights = new double[0];

  void add(PackedRow row) {
    include(row.features(), row.label() + 1);
    rows++;
    nonZeros += row.indices().length;
    classRows[row.label()]++;
    classWeights[row.label()] += row.weight();
  }

  void add(Census other) {
    if (other.rows > 0) {
      include(other.features, other.classes());
    }
    rows += other.rows;
    nonZeros += other.nonZeros;
    for (int label = 0; label < other.classes(); label++) {
      classRows[label] += other.classRows[label];
      classWeights[label] += other.classWeights[label];
    }
  }

  /** One more than the largest label. */
  int classes() {
    return classRows.length;
  }

  long rowsOf(int label) {
    return label < classes() ? classRows[label] : 0;
  }

  double weightOf(int label) {
    return classWeights[label];
  }

  private void include(int size, int classes) {
    if (rows > 0 && size != features) {
      throw new InvalidDataException(
          "features: expected vectors of one size, found " + features + " and " + size);
    }
    features = size;
    if (classes > classes()) {
      classRows = Arrays.copyOf(classRows, classes);
      classWeights = Arrays.copyOf(classWeights, classes);
    }
  }
}
