package org.polytron.kernel;

/** The kernels that work on one row of a matrix in place, element by element. */
public final class RowKernels {
  /** Times this, the noise of {@link #addNoise} has a standard deviation of 1. */
  public static final float UNIT_NOISE = (float) (Math.sqrt(6) / 65536);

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
    Checks.equal("columns of g", w.columns(), g.columns());
    int at = w.offset(row);
    if (m.offset(row) != at || v.offset(row) != at || m.width != w.width || v.width != w.width) {
      throw new IllegalArgumentException("moments: expected " + w + ", found " + m + " and " + v);
    }
    backend.adam(adam, step, g.data, g.offset(gRow), w.data, m.data, v.data, at, w.width);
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
