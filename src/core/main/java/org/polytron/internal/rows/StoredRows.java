package org.polytron.internal.rows;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.math.Permutation;
import org.polytron.kernel.SparseRows;

/** The one kind of {@link Dataset}: a view of some {@link Storage}. */
public final class StoredRows implements Dataset {
  public final Storage storage;
  public final FeatureGroups featureGroups;
  private final int features;
  private final List<String> labels;
  private final int[][] classMaps;
  private final long rows;
  private final @Nullable LongUnaryOperator selection;
  private final @Nullable LongToDoubleFunction weights;
  private final @Nullable LongUnaryOperator groups;

  StoredRows(Storage storage, Schema schema, List<String> labels) {
    this(
        storage,
        new FeatureGroups(schema),
        labels,
        storage.classMaps(new Labels(labels)),
        storage.rows(),
        null,
        null,
        null);
  }

  private StoredRows(
      Storage storage,
      FeatureGroups featureGroups,
      List<String> labels,
      int[][] classMaps,
      long rows,
      @Nullable LongUnaryOperator selection,
      @Nullable LongToDoubleFunction weights,
      @Nullable LongUnaryOperator groups) {
    this.storage = storage;
    this.featureGroups = featureGroups;
    this.features = featureGroups.schema().features();
    this.labels = labels;
    this.classMaps = classMaps;
    this.rows = rows;
    this.selection = selection;
    this.weights = weights;
    this.groups = groups;
  }

  /** The storage behind a data set. */
  public static StoredRows of(Dataset data) {
    return (StoredRows) data;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public int features() {
    return features;
  }

  @Override
  public Schema schema() {
    return featureGroups.schema();
  }

  @Override
  public List<String> labels() {
    return labels;
  }

  @Override
  public boolean isLabelled() {
    for (long row = 0; row < rows && !storage.labelled; row++) {
      if (classOf(row) < 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int classOf(long row) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return classOf(block, (int) (stored - storage.firstRows[block]));
  }

  @Override
  public float weightOf(long row) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return weightOf(row, block, (int) (stored - storage.firstRows[block]));
  }

  /** Whether a row may have another weight than 1. */
  public boolean hasWeights() {
    return weights != null || storage.weighted;
  }

  /** Whether the rows have groups, whose members belong in one fold. */
  public boolean hasGroups() {
    return groups != null || (storage.blocks.length > 0 && storage.blocks[0].groups.limit() > 0);
  }

  /** A number that the rows of one group share, for rows that {@link #hasGroups have groups}. */
  public long groupOf(long row) {
    long stored = stored(row);
    if (groups != null) {
      return groups.applyAsLong(row);
    }
    int block = storage.blockOf(stored);
    return storage.blocks[block].groups.get((int) (stored - storage.firstRows[block]));
  }

  @Override
  public double[] row(long row) {
    long stored = stored(row);
    double[] copy = new double[features];
    for (int j = 0; j < features; j++) {
      double value = storage.value(stored, j);
      copy[j] = storage.lean && storage.origins.of(j) == 0 ? (float) value : value;
    }
    return copy;
  }

  @Override
  public long[] classCounts() {
    long[] counts = new long[labels.size()];
    for (long row = 0; row < rows; row++) {
      int k = classOf(row);
      if (k >= 0) {
        counts[k]++;
      }
    }
    return counts;
  }

  @Override
  public StoredRows select(long... picked) {
    long[] copy = picked.clone();
    return select(copy.length, i -> copy[(int) i]);
  }

  @Override
  public StoredRows select(long count, LongUnaryOperator rowAt) {
    LongToDoubleFunction own = weights;
    LongUnaryOperator ownGroups = groups;
    return new StoredRows(
        storage,
        featureGroups,
        labels,
        classMaps,
        count,
        i -> stored(rowAt.applyAsLong(i)),
        own == null ? null : i -> own.applyAsDouble(rowAt.applyAsLong(i)),
        ownGroups == null ? null : i -> ownGroups.applyAsLong(rowAt.applyAsLong(i)));
  }

  @Override
  public StoredRows sample(long count, long seed) {
    return count >= rows ? this : select(count, new Permutation(rows, seed));
  }

  @Override
  public StoredRows withWeights(float[] rowWeights) {
    checkOneEach("weights", rowWeights.length);
    float[] copy = rowWeights.clone();
    for (float weight : copy) {
      RowsBuilder.checkWeight(weight);
    }
    return new StoredRows(
        storage, featureGroups, labels, classMaps, rows, selection, i -> copy[(int) i], groups);
  }

  @Override
  public StoredRows withGroups(long[] rowGroups) {
    checkOneEach("groups", rowGroups.length);
    long[] copy = rowGroups.clone();
    return new StoredRows(
        storage, featureGroups, labels, classMaps, rows, selection, weights, i -> copy[(int) i]);
  }

  private void checkOneEach(String what, int count) {
    if (count != rows) {
      throw new InvalidDataException(
          what + ": expected one for each of " + rows + " rows, found " + count);
    }
  }

  @Override
  public StoredRows withLabels(List<String> first) {
    if (first.equals(labels)) {
      return this;
    }
    Labels classes = new Labels(first);
    List<String> names = new ArrayList<>(classes.names());
    int[] renumbered = new int[labels.size()];
    for (int k = 0; k < renumbered.length; k++) {
      renumbered[k] = classes.indexOf(labels.get(k));
      if (renumbered[k] < 0) {
        renumbered[k] = names.size();
        names.add(labels.get(k));
      }
    }
    IdentityHashMap<int[], int[]> shared = new IdentityHashMap<>();
    int[][] maps = new int[classMaps.length][];
    for (int b = 0; b < maps.length; b++) {
      maps[b] =
          shared.computeIfAbsent(
              classMaps[b],
              own ->
                  IntStream.of(own).map(k -> k < renumbered.length ? renumbered[k] : k).toArray());
    }
    return new StoredRows(
        storage, featureGroups, List.copyOf(names), maps, rows, selection, weights, groups);
  }

  /** The same rows with exactly these classes. A row with another label is refused. */
  public StoredRows withOnlyLabels(List<String> classes) {
    StoredRows all = withLabels(classes);
    long[] counts = all.labels.size() > classes.size() ? all.classCounts() : new long[0];
    for (int k = classes.size(); k < counts.length; k++) {
      if (counts[k] > 0) {
        throw new InvalidDataException(
            "the label '"
                + all.labels.get(k)
                + "' is not one of the classes that training started with");
      }
    }
    return new StoredRows(
        storage,
        featureGroups,
        List.copyOf(classes),
        all.classMaps,
        rows,
        selection,
        weights,
        groups);
  }

  /**
   * Begins a row of an empty buffer with a row's non-zeros, less the storage's origins, and returns
   * their number.
   */
  public int readSparse(long row, SparseRows buffer, Block.Scratch scratch) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    int at = (int) (stored - storage.firstRows[block]);
    Origins origins = storage.origins;
    int end = storage.blocks[block].readSparse(at, buffer, features, origins.size(), scratch);
    return origins.size() == 0
        ? end
        : origins.subtract(storage.blocks[block].exact(at, origins, scratch), buffer, end);
  }

  /** A row's number in the storage. */
  public long stored(long row) {
    Objects.checkIndex(row, rows);
    return selection == null ? row : selection.applyAsLong(row);
  }

  public int classOf(int block, int rowInBlock) {
    int label = storage.blocks[block].label(rowInBlock);
    return label < 0 ? -1 : classMaps[block][label];
  }

  public float weightOf(long row, int block, int rowInBlock) {
    return weights == null
        ? storage.blocks[block].weight(rowInBlock)
        : (float) weights.applyAsDouble(row);
  }

  @Override
  public String toString() {
    return "Dataset[" + rows + " rows, " + features() + " features, " + labels.size() + " classes]";
  }
}
