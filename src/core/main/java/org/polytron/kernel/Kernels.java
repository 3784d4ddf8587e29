package org.polytron.kernel;

/**
 * The kernels of a layer. Inputs x are rows x features, weights w are features x neurons, and
 * scores z and deltas are rows x neurons. Ranges include their start and exclude their end; to work
 * on some of the neurons, pass a {@link Matrix#columnView}.
 *
 * <p>Every sum is one chain of fused multiply-adds in ascending order, so {@link #fastest()} and
 * {@link #reference()} give the same bits, however a job is cut into ranges. Instances are
 * thread-safe, and a warm kernel allocates nothing.
 */
public final class Kernels {
  private static final Kernels FASTEST = new Kernels(Backend.Chosen.ACTIVE);
  private static final Kernels REFERENCE = new Kernels(Backend.Chosen.REFERENCE);

  final Backend backend;
  private final RowKernels rows;

  Kernels(Backend backend) {
    this.backend = backend;
    this.rows = new RowKernels(backend);
  }

  /** The vector kernels, or the scalar ones where those are missing or would be slower. */
  public static Kernels fastest() {
    return FASTEST;
  }

  /** The scalar kernels. */
  public static Kernels reference() {
    return REFERENCE;
  }

  /** {@code scalar}, or {@code vector-} and the width in bits. */
  public String name() {
    return backend.name();
  }

  /** The softmax for a layout, with scratch space for one thread. */
  public ClassSoftmax softmax(NeuronLayout layout) {
    return new ClassSoftmax(backend, layout);
  }

  /**
   * The Muon optimiser for a matrix of so many columns, whose rows are cut into so many parts. It
   * has scratch space of its own.
   */
  public Muon muon(int columns, int parts) {
    return new Muon(this, columns, parts);
  }

  /** The kernels that work on one row, element by element. */
  public RowKernels rows() {
    return rows;
  }

  /** Overwrites z[r,n] with the sum over all features f of x[r,f] w[f,n], for a range of rows. */
  public void scores(Inputs x, Matrix w, Matrix z, int rowFrom, int rowTo) {
    product(x, w, z, rowFrom, rowTo, 0, x.columns(), false);
  }

  /** Adds to z[r,n] the sum of x[r,f] w[f,n] over a range of features. */
  public void addScores(
      Inputs x, Matrix w, Matrix z, int rowFrom, int rowTo, int featureFrom, int featureTo) {
    product(x, w, z, rowFrom, rowTo, featureFrom, featureTo, true);
  }

  /**
   * Adds to w[f,n] the sum of x[r,f] delta[r,n] over a range of rows. The deltas carry the sign and
   * the rate: see {@link ClassSoftmax#gradient}.
   */
  public void update(
      Inputs x, Matrix delta, Matrix w, int rowFrom, int rowTo, int featureFrom, int featureTo) {
    check(x, w, delta, w, rowFrom, rowTo, featureFrom, featureTo);
    if (x instanceof Matrix dense) {
      backend.multiply(dense, true, delta, w, featureFrom, featureTo, rowFrom, rowTo, true);
    } else {
      backend.scatter((SparseRows) x, delta, w, featureFrom, featureTo, rowFrom, rowTo);
    }
  }

  /** Overwrites g[f,n] with the sum of x[r,f] delta[r,n] over a range of rows. */
  public void gradient(
      Inputs x, Matrix delta, Matrix g, int rowFrom, int rowTo, int featureFrom, int featureTo) {
    check(x, g, delta, g, rowFrom, rowTo, featureFrom, featureTo);
    if (x instanceof Matrix dense) {
      backend.multiply(dense, true, delta, g, featureFrom, featureTo, rowFrom, rowTo, false);
    } else {
      g.clear(featureFrom, featureTo);
      backend.scatter((SparseRows) x, delta, g, featureFrom, featureTo, rowFrom, rowTo);
    }
  }

  /**
   * Overwrites the first rows of g with the gradients of rows [from, to) of a {@link
   * SparseTranspose}: a gradient that has a row only for the features that occur.
   */
  public void gradient(SparseRows byFeature, int from, int to, Matrix delta, Matrix g) {
    Checks.range("features", from, to, byFeature.rows());
    Checks.range("rows of g", 0, to - from, g.rows());
    Checks.equal("rows of delta", byFeature.columns(), delta.rows());
    Checks.equal("columns of g", delta.columns(), g.columns());
    Checks.apart(g, delta);
    backend.gather(byFeature, delta, g, -from, from, to, 0, byFeature.columns(), false);
  }

  /**
   * Overwrites g[r,f] with the sum over all neurons n of delta[r,n] w[f,n]: the gradient for a
   * layer's inputs. With fewer columns than w has rows, g leaves out the last inputs, such as a
   * bias's.
   *
   * @param scratch neurons x the columns of g; it is overwritten with w, transposed
   */
  public void inputGradient(
      Matrix delta, Matrix w, Matrix scratch, Matrix g, int rowFrom, int rowTo) {
    Checks.equal("rows of scratch (one a neuron)", w.columns(), scratch.rows());
    Checks.range("inputs", 0, scratch.columns(), w.rows());
    Checks.apart(scratch, w);
    check(delta, scratch, g, g, rowFrom, rowTo, 0, w.columns());
    scratch.setTransposed(w);
    scores(delta, scratch, g, rowFrom, rowTo);
  }

  private void product(
      Inputs x,
      Matrix w,
      Matrix z,
      int rowFrom,
      int rowTo,
      int featureFrom,
      int featureTo,
      boolean add) {
    check(x, w, z, z, rowFrom, rowTo, featureFrom, featureTo);
    if (x instanceof Matrix dense) {
      backend.multiply(dense, false, w, z, rowFrom, rowTo, featureFrom, featureTo, add);
    } else {
      backend.gather((SparseRows) x, w, z, 0, rowFrom, rowTo, featureFrom, featureTo, add);
    }
  }

  private static void check(
      Inputs x,
      Matrix byFeature,
      Matrix byRow,
      Matrix output,
      int rowFrom,
      int rowTo,
      int featureFrom,
      int featureTo) {
    Checks.equal("rows of the weights (one a feature)", x.columns(), byFeature.rows());
    Checks.equal("columns of the scores (one a neuron)", byFeature.columns(), byRow.columns());
    Checks.range("rows", rowFrom, rowTo, Math.min(x.rows(), byRow.rows()));
    Checks.range("features", featureFrom, featureTo, x.columns());
    Checks.apart(byRow, byFeature);
    Checks.apart(output, x);
  }
}
