package org.polytron.tribuo;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.ImmutableFeatureMap;

/** One example at a time as a sparse row, whose indices are Tribuo's feature ids. */
final class ExampleRow {
  private final ImmutableFeatureMap features;

  /**
   * The name that last led to each id. A data set's examples share their names, so in dense data
   * one comparison of references stands in for each look-up.
   */
  private final @Nullable String[] names;

  int[] indices = new int[0];
  double[] values = new double[0];
  int count;

  private ExampleRow(ImmutableFeatureMap features, int remembered) {
    this.features = features;
    this.names = new String[remembered];
  }

  /** A row to {@link #read} many examples into. */
  static ExampleRow reusable(ImmutableFeatureMap features) {
    return new ExampleRow(features, features.size());
  }

  /** One example, in time that does not depend on the size of the feature map. */
  static ExampleRow of(Example<?> example, ImmutableFeatureMap features) {
    ExampleRow row = new ExampleRow(features, 0);
    row.read(example);
    return row;
  }

  /** Replaces the row with the example's features. Those that the map lacks are left out. */
  void read(Example<?> example) {
    if (indices.length < example.size()) {
      indices = new int[example.size()];
      values = new double[example.size()];
    }
    int known = 0;
    int previous = -1;
    boolean ascending = true;
    for (Feature feature : example) {
      int id = idOf(feature.getName(), previous + 1);
      if (id >= 0) {
        ascending &= id > previous;
        previous = id;
        indices[known] = id;
        values[known++] = feature.getValue();
      }
    }
    count = known;
    if (!ascending) {
      sortAndAddRepeats();
    }
  }

  double[] dense() {
    double[] row = new double[features.size()];
    for (int p = 0; p < count; p++) {
      row[indices[p]] = values[p];
    }
    return row;
  }

  int[] sparseIndices() {
    return Arrays.copyOf(indices, count);
  }

  float[] sparseValues() {
    float[] rounded = new float[count];
    for (int p = 0; p < count; p++) {
      rounded[p] = (float) values[p];
    }
    return rounded;
  }

  @SuppressWarnings("ReferenceEquality")
  private int idOf(String name, int guess) {
    if (guess < names.length && names[guess] == name) {
      return guess;
    }
    int id = features.getID(name);
    if (id >= 0 && id < names.length) {
      names[id] = name;
    }
    return id;
  }

  /** Hashed features come in any order and may collide. Tribuo's own learners add those up. */
  private void sortAndAddRepeats() {
    Map<Integer, Double> sums = new TreeMap<>();
    for (int p = 0; p < count; p++) {
      sums.merge(indices[p], values[p], Double::sum);
    }
    count = 0;
    sums.forEach((id, sum) -> {
      indices[count] = id;
      values[count++] = sum;
    });
  }
}
