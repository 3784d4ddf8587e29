package org.polytron.internal.encode;

import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.rows.Block;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * A reusable buffer of scaled rows, which {@link ScaledData} or a {@link RowLoader} fills. The
 * inputs have one more column than the data has features: the bias input, always 1. The arrays are
 * the batch's own, and are valid up to {@link #size()}.
 */
public final class Batch {
  final long[] rows;
  final int[] classes;
  final float[] weights;
  final int[] blocks;
  final int[] blockRows;
  final Block.Scratch scratch = new Block.Scratch();
  private final Inputs inputs;
  private final @Nullable Bins bins;
  private final Inputs encoded;
  private int size;

  /** Keeps the compiler from dropping the reads that fetch rows early. */
  int touched;

  /** Room to widen a sparse row in. */
  double[] doubles = new double[0];

  /** Room to lay rows out for a cache in. */
  int[] ints = new int[0];

  private @Nullable Matrix spare;

  /** Room for {@code capacity} rows, dense or sparse as the scaling says. */
  public Batch(Scaling scaling, int capacity) {
    this(new Encoding(scaling), capacity);
  }

  public Batch(Encoding encoding, int capacity) {
    Scaling scaling = encoding.scaling();
    this.bins = encoding.bins();
    int columns = scaling.features() + 1;
    this.inputs = scaling.sparse() ? new SparseRows(columns) : Matrix.zeros(capacity, columns);
    this.encoded = bins == null ? inputs : new SparseRows(encoding.inputs());
    this.rows = new long[capacity];
    this.classes = new int[capacity];
    this.weights = new float[capacity];
    this.blocks = new int[capacity];
    this.blockRows = new int[capacity];
  }

  /** The scaled rows. */
  public Inputs inputs() {
    return inputs;
  }

  /** What the first layer reads: the scaled rows, or their bins. */
  public Inputs encoded() {
    return encoded;
  }

  /** Finishes the encoding of rows that have just been scaled. */
  public void encode() {
    if (bins != null && encoded instanceof SparseRows out) {
      out.clear();
      for (int row = 0; row < size; row++) {
        bins.expand(inputs, row, out);
      }
    }
  }

  public int size() {
    return size;
  }

  /** Each row's number in its data set. */
  public long[] rows() {
    return rows;
  }

  public int[] classes() {
    return classes;
  }

  public float[] weights() {
    return weights;
  }

  /** Multiplies each dense row, bias input included, by a square matrix; null changes nothing. */
  public Batch transform(@Nullable Matrix basis) {
    if (basis != null && inputs instanceof Matrix x) {
      Matrix before = spare == null ? Matrix.zeros(x.rows(), x.columns()) : spare;
      spare = before;
      for (int row = 0; row < size; row++) {
        before.setRow(row, x, row);
      }
      Kernels.fastest().scores(before, basis, x, 0, size);
    }
    return this;
  }

  /** Gives the rows the numbers at consecutive positions of an order. */
  void number(LongUnaryOperator order, long from) {
    if (order instanceof Permutation shuffle) {
      shuffle.fill(rows, from, size);
    } else {
      for (int i = 0; i < size; i++) {
        rows[i] = order.applyAsLong(from + i);
      }
    }
  }

  void begin(Scaling scaling, int count) {
    if (count > rows.length || scaling.features() + 1 != inputs.columns()) {
      throw new IllegalArgumentException(
          "batch: expected room for " + count + " rows of " + scaling.features() + " features");
    }
    size = count;
    if (inputs instanceof SparseRows sparse) {
      sparse.clear();
    }
  }
}
