package org.polytron.kernel;

import org.polytron.internal.math.Elementary;

/** The kernels that work along the rows of a matrix, with no product of matrices. */
public final class RowKernels {
  /** Times this, the noise of {@link #addNoise} has a standard deviation of 1. */
  public static final float UNIT_NOISE = (float) (Math.sqrt(6) / 65536);

  /**
   * How the n rows of a layer are running sums of ramps; see {@link #runningSums}. Each array has a
   * value for each row.
   *
   * @param carries 1 if the row goes on from the one before it, and 0 if it begins a run
   * @param slopes a row, after n, that all the ramps of a column share; where the span is 0, the
   *     ramp's own
   * @param spans how far the shared row's input rises along the ramp
   * @param means the mean of the row's input, which the bias takes out
   */
  public record Ramps(float[] carries, int[] slopes, float[] spans, float[] means) {
    public int size() {
      return carries.length;
    }
  }

  /** The most columns of rows whose entries can be {@link #pack packed}. */
  public static final int PACKED_COLUMNS = 1 << Integer.SIZE - Backend.PACKED_BITS;

  private static final float[] ONE = {1};

  private final Backend backend;

  RowKernels(Backend backend) {
    this.backend = backend;
  }

  /**
   * x[row,j] = (x[row,j] - shift[j]) scale[j]. Both arrays have the same {@link Matrix#padded
   * padded} length, which may be less than the row's.
   */
  public void affine(Matrix x, int row, float[] shift, float[] scale) {
    Checks.equal("length of shift", scale.length, shift.length);
    checkPadded(x, scale);
    backend.affine(shift, scale, x.data, x.offset(row));
  }

  /**
   * Adds amplitude[j] times triangular noise to x[row,j]. The noise is a function of the key and j.
   * The array has a {@link Matrix#padded padded} length, which may be less than the row's.
   */
  public void addNoise(Matrix x, int row, int key, float[] amplitude) {
    checkPadded(x, amplitude);
    backend.addNoise(key, amplitude, x.data, x.offset(row));
  }

  /** One {@link Adam} step on a row of w and of its moments m and v, from row gRow of g. */
  public void adam(
      Adam adam, float step, Matrix g, int gRow, Matrix w, Matrix m, Matrix v, int row) {
    checkAdam(g, w, m, v, row);
    backend.adam(adam, step, 1, ONE, 0, g, gRow, w, m, v, row, 1);
  }

  /**
   * The same on a range of rows, which are first multiplied by {@code keep}. Row r has the gradient
   * g[r] times factors[r].
   */
  public void adam(
      Adam adam,
      float step,
      float keep,
      float[] factors,
      Matrix g,
      Matrix w,
      Matrix m,
      Matrix v,
      int rowFrom,
      int rowTo) {
    Checks.range("rows", rowFrom, rowTo, Math.min(Math.min(g.rows(), w.rows()), factors.length));
    if (rowFrom < rowTo) {
      checkAdam(g, w, m, v, rowTo - 1);
      backend.adam(
          adam, step, keep, factors, rowFrom, g, rowFrom, w, m, v, rowFrom, rowTo - rowFrom);
    }
  }

  static void checkAdam(Matrix g, Matrix w, Matrix m, Matrix v, int row) {
    Checks.equal("columns of g", w.columns(), g.columns());
    int at = w.offset(row);
    if (m.offset(row) != at || v.offset(row) != at || m.width != w.width || v.width != w.width) {
      throw new IllegalArgumentException("moments: expected " + w + ", found " + m + " and " + v);
    }
  }

  /**
   * Overwrites the first rows of h with max(z, 0), and its one further column with the 1 of a bias.
   * Dropout sets {@code dropped} in 256 of the values to 0, by the key, and scales up the others.
   */
  public void relu(Matrix z, Matrix h, int rows, int key, int dropped) {
    Checks.equal("columns of h", z.columns() + 1, h.columns());
    Checks.range("rows", 0, rows, Math.min(z.rows(), h.rows()));
    backend.relu(z, h, rows, key, dropped, keptFactor(dropped));
    setBiasInputs(h, rows);
  }

  /** Turns the first rows of a gradient with respect to {@link #relu}'s h into that for its z. */
  public void reluGradient(Matrix h, Matrix delta, int rows, int dropped) {
    Checks.equal("columns of h", delta.columns() + 1, h.columns());
    Checks.range("rows", 0, rows, Math.min(delta.rows(), h.rows()));
    backend.reluGradient(h, delta, rows, keptFactor(dropped));
  }

  /**
   * A gated layer's outputs, for z with twice as many columns as there are units: the first rows of
   * h become max(a, 0) b, where a is the first half of z and b the second. The bias and dropout are
   * as in {@link #relu}.
   */
  public void gate(Matrix z, Matrix h, int rows, int key, int dropped) {
    Checks.equal("columns of z", 2 * (h.columns() - 1), z.columns());
    Checks.range("rows", 0, rows, Math.min(z.rows(), h.rows()));
    Checks.apart(h, z);
    backend.gate(z, h, rows, 0, key, dropped, keptFactor(dropped));
    setBiasInputs(h, rows);
  }

  /**
   * Overwrites the first rows of {@link #gate}'s z with their gradient, from delta, the one with
   * respect to its h. An output of exactly 0 passes none on.
   */
  public void gateGradient(Matrix h, Matrix delta, Matrix z, int rows, int dropped) {
    Checks.equal("columns of h", delta.columns() + 1, h.columns());
    Checks.equal("columns of z", 2 * delta.columns(), z.columns());
    Checks.range("rows", 0, rows, Math.min(z.rows(), Math.min(delta.rows(), h.rows())));
    Checks.apart(z, delta);
    backend.gateGradient(h, delta, z, rows, 0, keptFactor(dropped));
  }

  /** Overwrites a range of rows of y with a x + b y. */
  public void combine(float a, Matrix x, float b, Matrix y, int rowFrom, int rowTo) {
    Checks.equal("columns of x", y.columns(), x.columns());
    Checks.range("rows", rowFrom, rowTo, Math.min(x.rows(), y.rows()));
    backend.combine(a, x, b, y, rowFrom, rowTo);
  }

  private static void setBiasInputs(Matrix h, int rows) {
    for (int at = h.start + h.columns() - 1, end = at + rows * h.stride;
        at != end;
        at += h.stride) {
      h.data[at] = 1;
    }
  }

  private static float keptFactor(int dropped) {
    Checks.index("dropped", dropped, 256);
    return 256f / (256 - dropped);
  }

  /**
   * Overwrites a range of the rows of t, which begins a run, with running sums of the rows of p.
   * For k ascending, t[k] = shared[k] p[slopes[k]] + own[k] p[k] + carries[k] t[k - 1], and
   * means[k] t[k] is taken from the one row of {@code bias}. That may be row n of t.
   */
  public void runningSums(
      Ramps ramps, float[] own, float[] shared, Matrix p, Matrix t, Matrix bias, int from, int to) {
    check(ramps, t, p);
    Checks.range("ramps", from, to, Math.min(ramps.size(), Math.min(own.length, shared.length)));
    Checks.equal("rows of the bias", 1, bias.rows());
    Checks.equal("columns of the bias", t.columns(), bias.columns());
    backend.runningSums(ramps, own, shared, p, t, bias, from, to);
  }

  /** Comes before {@link #sumBack}: moves row n of g to e, and sets the slopes' rows of e to 0. */
  public void beginBack(Ramps ramps, Matrix g, Matrix e) {
    int n = ramps.size();
    check(ramps, g, e);
    e.setRow(n, g, n);
    e.clear(n + 1, e.rows());
    g.clear(n, n + 1);
  }

  /**
   * Takes a range of a gradient g for {@link #runningSums}' t back to e, the one for the rows of p
   * times their factors, and sets that range of g to 0. For k descending, e[k] = g[k] - means[k]
   * e[n] + carries[k + 1] e[k + 1], and spans[k] e[k] is added to its slope's row. The gradient for
   * a row's factor is its {@link #dots dot product} of e and p.
   *
   * <p>Within a run the ranges must descend. Threads may take ranges that share no run and no
   * slope.
   *
   * @param scratch room for 16 values for each row of the range
   */
  public void sumBack(
      Ramps ramps, Matrix g, Matrix p, Matrix e, float[] scratch, float[] dots, int from, int to) {
    int n = ramps.size();
    check(ramps, g, e);
    check(ramps, g, p);
    Checks.equal("rows of e", p.rows(), e.rows());
    Checks.range("ramps", from, to, Math.min(n, dots.length));
    Checks.range("rows of scratch", 0, to - from, scratch.length / Matrix.BLOCK);
    // A row that is not carried may be another thread's, so the bias's stands in, times 0.
    backend.sumBack(ramps, g, p, e, scratch, from, to, to < n && ramps.carries()[to] != 0 ? to : n);
    addUp(scratch, dots, from, to);
  }

  private static void addUp(float[] partialSums, float[] out, int from, int to) {
    for (int row = from; row < to; row++) {
      out[row] = Elementary.sumOfBlock(partialSums, (row - from) * Matrix.BLOCK);
    }
  }

  private static void check(Ramps ramps, Matrix sums, Matrix terms) {
    Checks.equal("rows of the sums", ramps.size() + 1, sums.rows());
    Checks.range("rows of the terms", 0, sums.rows(), terms.rows());
    Checks.equal("columns of the terms", sums.columns(), terms.columns());
    Checks.apart(sums, terms);
  }

  /**
   * For a range of rows, overwrites out[r] with the dot product of row r of a and of b. Column j
   * goes into partial sum j mod 16, and those are added as a balanced tree.
   *
   * @param scratch room for 16 values for each row of the range
   */
  public void dots(Matrix a, Matrix b, float[] scratch, float[] out, int from, int to) {
    Checks.equal("rows of b", a.rows(), b.rows());
    Checks.equal("columns of b", a.columns(), b.columns());
    Checks.range("rows", from, to, Math.min(a.rows(), out.length));
    Checks.range("rows of scratch", 0, to - from, scratch.length / Matrix.BLOCK);
    backend.partialDots(a, b, scratch, from, to);
    addUp(scratch, out, from, to);
  }

  /**
   * Overwrites a row of out with factor (target - z), and adds (target - z)^2 to {@link
   * Matrix#BLOCK} partial sums. Targets and scores are read from the given places in their rows, as
   * many as out has columns. The output may be z itself.
   */
  public void residual(
      float[] target,
      int targetAt,
      float[] z,
      int at,
      float factor,
      Matrix out,
      int row,
      float[] sums) {
    int count = out.columns();
    Checks.range("targets", targetAt, targetAt + count, target.length);
    Checks.range("scores", at, at + count, z.length);
    Checks.equal("partial sums", Matrix.BLOCK, sums.length);
    backend.residual(target, targetAt, z, at, count, factor, out.data, out.offset(row), sums);
  }

  /** Overwrites a row of out with 1 / (1 + exp(-z)), for the scores from z[at] on. It may be z. */
  public void logistic(float[] z, int at, Matrix out, int row) {
    for (int j = 0, outAt = out.offset(row); j < out.columns(); j++) {
      float score = z[at + j];
      float small = Elementary.exp(-Math.abs(score));
      out.data[outAt + j] =
          Float.isFinite(score) ? (score < 0 ? small : 1) / (1 + small) : Float.NaN;
    }
  }

  /**
   * Copies unsigned bytes into floats, in whole {@link Matrix#padded blocks}. The bytes need room
   * for one more block.
   */
  public void widen(byte[] bytes, int count, float[] out, int at) {
    backend.widen(bytes, out, at, Matrix.padded(count));
  }

  /** Copies 16-bit indices into ints, in whole {@link Matrix#padded blocks}. */
  public void widen(char[] chars, int count, int[] out, int at) {
    backend.widen(chars, out, at, Matrix.padded(count));
  }

  /** The nearest multiple of 2^-18 to a value from 0 to 1. */
  public static float packable(float value) {
    return (value + Backend.PACKING) - Backend.PACKING;
  }

  /** An index below {@link #PACKED_COLUMNS} and a {@link #packable} value, as one int. */
  public static int pack(int index, float value) {
    Checks.index("index", index, PACKED_COLUMNS);
    return index << Backend.PACKED_BITS
        | Float.floatToRawIntBits(value + Backend.PACKING) & Backend.PACKED_VALUE;
  }

  /**
   * For each i in a range, appends to {@code out} the row of lengths[i] {@link #pack packed}
   * entries from places[i] on. It may read one block past a row.
   */
  public void unpack(int[] packed, int[] places, int[] lengths, int from, int to, SparseRows out) {
    Checks.range("rows", from, to, Math.min(places.length, lengths.length));
    int first = out.rows;
    out.addRows(lengths, from, to);
    backend.unpack(packed, places, from, to, out, first);
  }

  /** log(1 + x) for finite x of 0 or more, as the kernels compute it. */
  public static float log1p(float x) {
    return Elementary.log1p(x);
  }

  /** The total of some partial sums, added in order. It sets them back to zero. */
  public static double drain(float[] sums) {
    double total = 0;
    for (int lane = 0; lane < sums.length; lane++) {
      total += sums[lane];
      sums[lane] = 0;
    }
    return total;
  }

  private static void checkPadded(Matrix x, float[] perColumn) {
    Checks.equal("padded length", Matrix.padded(perColumn.length), perColumn.length);
    Checks.range("columns", 0, perColumn.length, x.width);
  }
}
