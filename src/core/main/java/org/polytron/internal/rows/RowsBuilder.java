package org.polytron.internal.rows;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;

/**
 * Encodes rows in blocks, behind {@link DatasetBuilder} and the readers. A builder belongs to one
 * thread; {@link #fork} gives another thread its own.
 */
public final class RowsBuilder {
  private final BlockStore store;
  private final Spellings labels = new Spellings();
  private final List<BlockEncoder.Sealed> blocks = new ArrayList<>();
  private final BlockEncoder encoder = new BlockEncoder();
  private boolean lean;
  private boolean mergesCase;
  private boolean allowsMissing;
  private boolean hasMissing;
  private boolean labelled = true;
  private boolean weighted;
  private long rows;
  private int features;
  private int[] allIndices = new int[0];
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

  /** Takes NaN as a missing value, which the encoding fills or flags. */
  public RowsBuilder allowMissing() {
    allowsMissing = true;
    return this;
  }

  /**
   * For rows that are only to be trained on: saves the room of the digits beyond a float's where no
   * column has an offset that calls for them.
   */
  public RowsBuilder lean() {
    lean = true;
    return this;
  }

  /** Makes one class of labels that differ only in letter case. */
  public RowsBuilder mergeCase() {
    mergesCase = true;
    return this;
  }

  /** Gives the next row a group. Either all rows have one or none has. */
  public void group(long group) {
    encoder.group(group);
  }

  /** Adds a dense row. */
  public void add(double[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    if (encoder.wasFull(row.length)) {
      // With few zeros, listing the others first would only be one more copy.
      addAscending(allIndices, row, row.length, label, weight);
    } else {
      addAscending(denseIndices, denseValues, collect(row), label, weight);
    }
  }

  /** Adds a dense row. */
  public void add(float[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    int count = 0;
    for (int j = 0; j < row.length; j++) {
      count = collect(count, j, row[j]);
    }
    addAscending(denseIndices, denseValues, count, label, weight);
  }

  /** Adds a dense row of unsigned bytes. */
  public void add(byte[] row, @Nullable String label, float weight) {
    beginDense(row.length);
    int count = listNonZeros(row, denseIndices);
    gather(row, denseIndices, count, denseValues);
    addAscending(denseIndices, denseValues, count, label, weight);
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
    checkIndices(indices, count);
    addAscending(indices, values, count, label, weight);
  }

  /** The same for a caller that has made sure of the order. */
  public void addAscending(
      int[] indices, double[] values, int count, @Nullable String label, float weight) {
    Limits.checkFeatures(count == 0 ? 0 : indices[count - 1] + 1L);
    if (!encoder.begin(indices, values, count)) {
      checkValues(values, count);
    }
    checkWeight(weight);
    int labelIndex = label == null ? -1 : labels.add(label, 1);
    labelled &= label != null;
    weighted |= weight != 1;
    rows++;
    if (count > 0) {
      features = Math.max(features, indices[count - 1] + 1);
    }
    encoder.endRow(labelIndex, weight);
    if (encoder.isFull()) {
      flush();
    }
  }

  public long rows() {
    return rows;
  }

  /** The length of the longest row so far. */
  public int features() {
    return features;
  }

  /**
   * A builder for a later run of rows, which another thread may fill and {@link #append} then takes
   * back. How rows are divided among forks changes nothing about the data.
   */
  public RowsBuilder fork() {
    RowsBuilder fork = new RowsBuilder(store);
    fork.lean = lean;
    fork.allowsMissing = allowsMissing;
    return fork;
  }

  /** Encodes the rows that are still waiting. A fork's thread calls this to share that work. */
  public void flush() {
    if (!encoder.isEmpty()) {
      blocks.add(encoder.seal(labels, store, lean));
    }
  }

  /** Moves all the rows of a fork here. The fork may then take a later run of rows. */
  public void append(RowsBuilder fork) {
    if (fork.store != store) {
      throw new IllegalArgumentException("fork: expected one of this builder's own");
    }
    flush();
    fork.flush();
    fork.labels.moveTo(labels);
    blocks.addAll(fork.blocks);
    fork.blocks.clear();
    rows += fork.rows;
    fork.rows = 0;
    features = Math.max(features, fork.features);
    hasMissing |= fork.hasMissing;
    labelled &= fork.labelled;
    weighted |= fork.weighted;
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
    flush();
    store.close();
    Block[] sealed = new Block[blocks.size()];
    for (int b = 0; b < sealed.length; b++) {
      sealed[b] = blocks.get(b).open(store);
    }
    return new StoredRows(
        new Storage(sealed, hasMissing, labelled, weighted, lean),
        schema,
        labels.classes(mergesCase));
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
      allIndices = new int[length];
      for (int j = 0; j < length; j++) {
        allIndices[j] = j;
      }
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

  private static void checkIndices(int[] indices, int count) {
    for (int p = 0, previous = -1; p < count; previous = indices[p++]) {
      checkAscends(previous, indices[p]);
    }
  }

  private void checkValues(double[] values, int count) {
    for (int p = 0; p < count; p++) {
      if (Math.abs(values[p]) > Limits.MAX_VALUE || (!allowsMissing && Double.isNaN(values[p]))) {
        throw new InvalidDataException(
            "value: expected a finite number within 1.7e38 of 0, found " + values[p]);
      }
    }
    hasMissing = true;
  }
}
