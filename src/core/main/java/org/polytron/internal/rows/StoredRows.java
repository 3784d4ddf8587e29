package org.polytron.internal.rows;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.math.Permutation;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/** The one kind of {@link Dataset}: a view of some {@link Storage}. */
public final class StoredRows implements Dataset {
  public final Storage storage;
  private final Schema schema;
  private final int features;
  private final List<String> labels;
  private final int[][] classMaps;
  private final long rows;
  private final @Nullable LongUnaryOperator selection;
  private final @Nullable LongToDoubleFunction weights;

  StoredRows(Storage storage, Schema schema, List<String> labels) {
    this(
        storage, schema, labels, storage.classMaps(new Labels(labels)), storage.rows(), null, null);
  }

  private StoredRows(
      Storage storage,
      Schema schema,
      List<String> labels,
      int[][] classMaps,
      long rows,
      @Nullable LongUnaryOperator selection,
      @Nullable LongToDoubleFunction weights) {
    this.storage = storage;
    this.schema = schema;
    this.features = schema.features();
    this.labels = labels;
    this.classMaps = classMaps;
    this.rows = rows;
    this.selection = selection;
    this.weights = weights;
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
    return schema;
  }

  @Override
  public List<String> labels() {
    return labels;
  }

  @Override
  public boolean isLabelled() {
    return storage.labelled;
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

  @Override
  public double[] row(long row) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    float[] values = new float[Matrix.padded(features)];
    storage.blocks[block].readDense(
        (int) (stored - storage.firstRows[block]), values, 0, features, new Block.Scratch());
    double[] copy = new double[features];
    Arrays.setAll(copy, j -> values[j] + storage.origins.of(j));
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
    return new StoredRows(
        storage,
        schema,
        labels,
        classMaps,
        count,
        i -> stored(rowAt.applyAsLong(i)),
        own == null ? null : i -> own.applyAsDouble(rowAt.applyAsLong(i)));
  }

  @Override
  public StoredRows sample(long count, long seed) {
    return count >= rows ? this : select(count, new Permutation(rows, seed));
  }

  @Override
  public StoredRows withWeights(float[] rowWeights) {
    if (rowWeights.length != rows) {
      throw new InvalidDataException(
          "weights: expected one for each of " + rows + " rows, found " + rowWeights.length);
    }
    float[] copy = rowWeights.clone();
    for (float weight : copy) {
      RowsBuilder.checkWeight(weight);
    }
    return new StoredRows(storage, schema, labels, classMaps, rows, selection, i -> copy[(int) i]);
  }

  @Override
  public StoredRows withLabels(List<String> first) {
    if (first.equals(labels)) {
      return this;
    }
    Labels classes = new Labels(first);
    labels.forEach(classes::add);
    List<String> names = classes.names();
    return new StoredRows(
        storage, schema, names, storage.classMaps(classes), rows, selection, weights);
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
        storage, schema, List.copyOf(classes), all.classMaps, rows, selection, weights);
  }

  /** Begins a row of an empty buffer with a row's stored non-zeros, and returns their number. */
  public int readSparse(long row, SparseRows buffer, Block.Scratch scratch) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return storage.blocks[block].readSparse(
        (int) (stored - storage.firstRows[block]), buffer, features, 0, scratch);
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
