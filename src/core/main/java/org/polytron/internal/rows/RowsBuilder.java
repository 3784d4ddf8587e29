package org.polytron.internal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.kernel.SparseRows;

/**
 * Encodes rows in blocks, behind {@link DatasetBuilder} and the readers. A builder belongs to one
 * thread; {@link #fork} gives another thread its own.
 */
public final class RowsBuilder {
  private final BlockStore store;
  private final Labels labels = new Labels(List.of());
  private final List<Block> blocks = new ArrayList<>();
  private final List<Origins.Row> waiting = new ArrayList<>();
  private final BlockEncoder encoder = new BlockEncoder();
  private @Nullable Origins origins;
  private boolean allowsMissing;
  private boolean hasMissing;
  private boolean labelled = true;
  private long rows;
  private int features;
  private int appendedLabels;
  private int[] denseIndices = new int[0];
  private double[] denseValues = new double[0];

  public RowsBuilder() {
    this(Runtime.getRuntime().maxMemory() / 4);
  }

  /** A builder that keeps at most this many bytes of rows on the heap. */
  public RowsBuilder(long heapBytes) {
    this(new BlockStore(heapBytes));
  }

  private RowsBuilder(BlockStore store) {
    this.store = store;
  }

  /** Takes NaN as a missing value, which training replaces with its column's mean. */
  public RowsBuilder allowMissing() {
    allowsMissing = true;
    return this;
  }

  /** Adds a dense row. */
  public void add(double[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    add(denseIndices, denseValues, collect(row), label, weight);
  }

  /** Adds a dense row. */
  public void add(float[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    int count = 0;
    for (int j = 0; j < row.length; j++) {
      count = collect(count, j, row[j]);
    }
    add(denseIndices, denseValues, count, label, weight);
  }

  /** Adds a dense row of unsigned bytes. */
  public void add(byte[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    int count = listNonZeros(row, denseIndices);
    gather(row, denseIndices, count, denseValues);
    addChecked(denseIndices, denseValues, count, label, weight);
  }

  private static int listNonZeros(byte[] row, int[] indices) {
    int count = 0;
    for (int j = 0; j < row.length; j++) {
      indices[count] = j;
      count += -(row[j] & 0xff) >>> 31;
    }
    return count;
  }

  private static void gather(byte[] row, int[] indices, int count, double[] values) {
    for (int p = 0; p < count; p++) {
      values[p] = row[indices[p]] & 0xff;
    }
  }

  /** Adds a sparse row of {@code count} entries, whose indices ascend and count from 0. */
  public void add(int[] indices, double[] values, int count, @Nullable String label, float weight) {
    check(indices, values, count);
    addChecked(indices, values, count, label, weight);
  }

  private void addChecked(
      int[] indices, double[] values, int count, @Nullable String label, float weight) {
    checkWeight(weight);
    int labelIndex = label == null ? -1 : labels.add(label);
    labelled &= label != null;
    rows++;
    if (count > 0) {
      features = Math.max(features, indices[count - 1] + 1);
    }
    if (origins != null) {
      encode(origins, indices, values, count, labelIndex, weight);
      return;
    }
    waiting.add(
        new Origins.Row(
            Arrays.copyOf(indices, count), Arrays.copyOf(values, count), labelIndex, weight));
    if (waiting.size() == Origins.SAMPLE_ROWS) {
      fixOrigins();
    }
  }

  public long rows() {
    return rows;
  }

  /** The length of the longest row so far. */
  public int features() {
    return features;
  }

  /** Whether enough rows have come to settle how all are stored, which {@link #fork} needs. */
  public boolean canFork() {
    return origins != null;
  }

  /**
   * A builder for a later run of rows, which another thread may fill and {@link #append} then takes
   * back. How rows are divided among forks changes nothing about the data.
   */
  public RowsBuilder fork() {
    if (origins == null) {
      throw new IllegalStateException("a fork needs the first " + Origins.SAMPLE_ROWS + " rows");
    }
    RowsBuilder fork = new RowsBuilder(store);
    fork.origins = origins;
    fork.allowsMissing = allowsMissing;
    return fork;
  }

  /** Encodes the rows that are still waiting. A fork's thread calls this to share that work. */
  public void flush() {
    if (encoder.staged.rows() > 0) {
      blocks.add(encoder.seal(labels, store));
    }
  }

  /** Moves all the rows of a fork here. The fork may then take a later run of rows. */
  public void append(RowsBuilder fork) {
    if (fork.store != store) {
      throw new IllegalArgumentException("fork: expected one of this builder's own");
    }
    flush();
    fork.flush();
    while (fork.appendedLabels < fork.labels.size()) {
      labels.add(fork.labels.name(fork.appendedLabels++));
    }
    blocks.addAll(fork.blocks);
    fork.blocks.clear();
    rows += fork.rows;
    fork.rows = 0;
    features = Math.max(features, fork.features);
    hasMissing |= fork.hasMissing;
    labelled &= fork.labelled;
  }

  /** The data, as wide as its longest row. The builder is not to be used again. */
  public Dataset build() {
    return build(new Schema.Plain(features));
  }

  /** The data under a schema that is at least as wide. The builder is not to be used again. */
  public Dataset build(Schema schema) {
    Limits.checkFeatures(schema.features());
    if (schema.features() < features) {
      throw new InvalidDataException(
          "a row has " + features + " features and the schema " + schema.features());
    }
    Origins fixed = origins == null ? fixOrigins() : origins;
    flush();
    store.close();
    return new StoredRows(
        new Storage(blocks, fixed, hasMissing, labelled), schema, labels.sortedNames());
  }

  static void checkWeight(float weight) {
    if (!(weight >= 0 && Float.isFinite(weight))) {
      throw new InvalidDataException(
          "weight: expected a finite number of 0 or more, found " + weight);
    }
  }

  public static void checkAscends(int previous, int index) {
    if (index <= previous) {
      throw new InvalidDataException("index: expected more than " + previous + ", found " + index);
    }
  }

  private void beginDense(int length) {
    Limits.checkFeatures(length);
    features = Math.max(features, length);
    if (denseIndices.length < length) {
      denseIndices = new int[length];
      denseValues = new double[length];
    }
  }

  /** Loops stand in methods of their own, which are compiled sooner and only once. */
  private int collect(double[] row) {
    int count = 0;
    for (int j = 0; j < row.length; j++) {
      count = collect(count, j, row[j]);
    }
    return count;
  }

  private int collect(int count, int index, double value) {
    denseIndices[count] = index;
    denseValues[count] = value;
    return count + (int) (-(Double.doubleToRawLongBits(value) & Long.MAX_VALUE) >>> 63);
  }

  private void check(int[] indices, double[] values, int count) {
    for (int p = 0, previous = -1; p < count; previous = indices[p++]) {
      checkAscends(previous, indices[p]);
      if (!(Math.abs(values[p]) <= Float.MAX_VALUE / 2)) {
        if (!allowsMissing || !Double.isNaN(values[p])) {
          throw new InvalidDataException(
              "value: expected a finite number within 1.7e38 of 0, found " + values[p]);
        }
        hasMissing = true;
      }
    }
    if (count > 0) {
      Limits.checkFeatures(indices[count - 1] + 1L);
    }
  }

  private Origins fixOrigins() {
    Origins fixed = Origins.of(waiting);
    for (Origins.Row row : waiting) {
      encode(fixed, row.indices(), row.values(), row.indices().length, row.label(), row.weight());
    }
    waiting.clear();
    origins = fixed;
    return fixed;
  }

  /** Stages the non-zeros of a row less its origins. */
  private void encode(
      Origins fixed, int[] indices, double[] values, int count, int label, float weight) {
    SparseRows staged = encoder.staged;
    int end = staged.reserve(count + fixed.columns().length);
    int p = 0;
    for (int o = 0; o < fixed.columns().length; o++) {
      int column = fixed.columns()[o];
      for (; p < count && indices[p] < column; p++) {
        end = put(staged, end, indices[p], values[p]);
      }
      double value = p < count && indices[p] == column ? values[p++] : 0;
      end = put(staged, end, column, value - fixed.offsets()[o]);
    }
    encoder.endRow(put(staged, end, indices, values, p, count), label, weight);
    if (encoder.isFull()) {
      blocks.add(encoder.seal(labels, store));
    }
  }

  private static int put(
      SparseRows staged, int at, int[] indices, double[] values, int from, int to) {
    int end = at;
    for (int p = from; p < to; p++) {
      end = put(staged, end, indices[p], values[p]);
    }
    return end;
  }

  private static int put(SparseRows staged, int at, int index, double value) {
    staged.indices()[at] = index;
    staged.values()[at] = (float) value;
    return (float) value == 0 ? at : at + 1;
  }
}
