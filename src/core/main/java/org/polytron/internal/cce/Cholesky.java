package org.polytron.internal.cce;

import org.polytron.kernel.Matrix;

/**
 * The lower triangle L with L L' = A + ridge I, for a covariance A that has been brought to a mean
 * diagonal of 1. A's last row and column belong to the bias input, which the results pass
 * unchanged.
 */
final class Cholesky {
  private final int size;
  private final double[][] lower;

  Cholesky(Matrix covariance, double ridge) {
    this.size = covariance.rows() - 1;
    this.lower = new double[size][size];
    double trace = 0;
    for (int i = 0; i < size; i++) {
      trace += covariance.get(i, i);
    }
    boolean usable = trace > 0 && covariance.isFinite();
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        double rest = (usable ? covariance.get(i, j) * (size / trace) : 0) + (i == j ? ridge : 0);
        for (int k = 0; k < j; k++) {
          rest -= lower[i][k] * lower[j][k];
        }
        lower[i][j] = i == j ? Math.sqrt(Math.max(rest, ridge / 2)) : rest / lower[j][j];
      }
    }
  }

  /** L: rows times this have squared distances d' (A + ridge I) d. */
  Matrix factor() {
    Matrix factor = withBias();
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        factor.set(i, j, (float) lower[i][j]);
      }
    }
    return factor;
  }

  /** The inverse of L': rows whose covariance is A, times this, are uncorrelated. */
  Matrix whitener() {
    Matrix whitener = withBias();
    double[] column = new double[size];
    for (int j = 0; j < size; j++) {
      for (int i = j; i < size; i++) {
        double rest = i == j ? 1 : 0;
        for (int k = j; k < i; k++) {
          rest -= lower[i][k] * column[k];
        }
        column[i] = rest / lower[i][i];
        whitener.set(j, i, (float) column[i]);
      }
    }
    return whitener;
  }

  private Matrix withBias() {
    Matrix matrix = Matrix.zeros(size + 1, size + 1);
    matrix.set(size, size, 1);
    return matrix;
  }
}
