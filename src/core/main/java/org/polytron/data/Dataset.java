package org.polytron.data;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * Immutable rows of features, each with a class and a weight. Views such as {@link #select} share
 * the rows and copy nothing. Larger or sparse data is made with a {@link DatasetBuilder}.
 */
public final class Dataset {
  final Storage storage;
  private final Schema schema;
  private final int features;
  private final List<String> labels;
  private final int[][] classMaps;
  private final long rows;
  private final @Nullable LongUnaryOperator selection;
  private final @Nullable LongToDoubleFunction weights;

  Dataset(Storage storage, Schema schema, List<String> labels) {
    this(
        storage, schema, labels, storage.classMaps(new Labels(labels)), storage.rows(), null, null);
  }

  private Dataset(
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

  /** A copy of dense rows, whose labels are the numbers' own spellings. */
  public static Dataset of(float[][] rows, int[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], Integer.toString(labels[i]), 1));
  }

  /** A copy of dense rows. */
  public static Dataset of(float[][] rows, String[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], labels[i], 1));
  }

  /** A copy of dense rows. A large offset in a column costs no precision. */
  public static Dataset of(double[][] rows, String[] labels) {
    return of(
        rows.length,
        labels.length,
        i -> rows[i].length,
        (builder, i) -> builder.add(rows[i], labels[i], 1));
  }

  private static Dataset of(
      int rows, int labels, IntUnaryOperator length, ObjIntConsumer<DatasetBuilder> add) {
    if (labels != rows) {
      throw new InvalidDataException(
          "labels: expected one for each of " + rows + " rows, found " + labels);
    }
    DatasetBuilder builder = new DatasetBuilder();
    for (int i = 0; i < rows; i++) {
      if (length.applyAsInt(i) != length.applyAsInt(0)) {
        throw new InvalidDataException(
            "row "
                + i
                + ": expected "
                + length.applyAsInt(0)
                + " features, found "
                + length.applyAsInt(i));
      }
      try {
        add.accept(builder, i);
      } catch (InvalidDataException e) {
        throw new InvalidDataException("row " + i + ": " + e.getMessage(), e);
      }
    }
    return builder.build();
  }

  public long rows() {
    return rows;
  }

  public int features() {
    return features;
  }

  public Schema schema() {
    return schema;
  }

  /** The name of each class. A selection keeps them all, even those that it has no row of. */
  public List<String> labels() {
    return labels;
  }

  /** Whether every row has a label. */
  public boolean isLabelled() {
    return storage.labelled;
  }

  /** A row's place in {@link #labels()}, or -1 if it has no label. */
  public int classOf(long row) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return classOf(block, (int) (stored - storage.firstRows[block]));
  }

  public float weightOf(long row) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return weightOf(row, block, (int) (stored - storage.firstRows[block]));
  }

  /** A dense copy of one row, as it was added, with NaN for a missing value. */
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

  /** The number of rows of each class. */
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

  /** The listed rows, in that order. */
  public Dataset select(long... picked) {
    long[] copy = picked.clone();
    return select(copy.length, i -> copy[(int) i]);
  }

  /** A view of {@code count} rows, whose row i is this one's {@code rowAt(i)}, a pure function. */
  public Dataset select(long count, LongUnaryOperator rowAt) {
    LongToDoubleFunction own = weights;
    return new Dataset(
        storage,
        schema,
        labels,
        classMaps,
        count,
        i -> stored(rowAt.applyAsLong(i)),
        own == null ? null : i -> own.applyAsDouble(rowAt.applyAsLong(i)));
  }

  /** At most {@code count} rows, drawn without replacement; all, in order, if there are no more. */
  public Dataset sample(long count, long seed) {
    return count >= rows ? this : select(count, new Permutation(rows, seed));
  }

  /** The same rows with these weights, one a row. */
  public Dataset withWeights(float[] rowWeights) {
    if (rowWeights.length != rows) {
      throw new InvalidDataException(
          "weights: expected one for each of " + rows + " rows, found " + rowWeights.length);
    }
    float[] copy = rowWeights.clone();
    for (float weight : copy) {
      DatasetBuilder.checkWeight(weight);
    }
    return new Dataset(storage, schema, labels, classMaps, rows, selection, i -> copy[(int) i]);
  }

  /** The same rows with their classes numbered as in {@code first}; labels that it lacks follow. */
  public Dataset withLabels(List<String> first) {
    if (first.equals(labels)) {
      return this;
    }
    Labels classes = new Labels(first);
    labels.forEach(classes::add);
    List<String> names = classes.names();
    return new Dataset(
        storage, schema, names, storage.classMaps(classes), rows, selection, weights);
  }

  /** The same rows with exactly these classes. A row with another label is refused. */
  public Dataset withOnlyLabels(List<String> classes) {
    Dataset all = withLabels(classes);
    long[] counts = all.labels.size() > classes.size() ? all.classCounts() : new long[0];
    for (int k = classes.size(); k < counts.length; k++) {
      if (counts[k] > 0) {
        throw new InvalidDataException(
            "the label '"
                + all.labels.get(k)
                + "' is not one of the classes that training started with");
      }
    }
    return new Dataset(
        storage, schema, List.copyOf(classes), all.classMaps, rows, selection, weights);
  }

  /** Begins a row of an empty buffer with a row's stored non-zeros, and returns their number. */
  int readSparse(long row, SparseRows buffer, Block.Scratch scratch) {
    long stored = stored(row);
    int block = storage.blockOf(stored);
    return storage.blocks[block].readSparse(
        (int) (stored - storage.firstRows[block]), buffer, features, 0, scratch);
  }

  /** A row's number in the storage. */
  long stored(long row) {
    Objects.checkIndex(row, rows);
    return selection == null ? row : selection.applyAsLong(row);
  }

  int classOf(int block, int rowInBlock) {
    int label = storage.blocks[block].label(rowInBlock);
    return label < 0 ? -1 : classMaps[block][label];
  }

  float weightOf(long row, int block, int rowInBlock) {
    return weights == null
        ? storage.blocks[block].weight(rowInBlock)
        : (float) weights.applyAsDouble(row);
  }

  @Override
  public String toString() {
    return "Dataset[" + rows + " rows, " + features() + " features, " + labels.size() + " classes]";
  }
}
