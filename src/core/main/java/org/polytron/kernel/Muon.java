package org.polytron.kernel;

import java.util.Arrays;

/**
 * The Muon optimiser (K. Jordan and others, 2024), which moves a matrix w by the orthogonal matrix
 * nearest to its momentum. So rare directions move as far as common ones. A step has four stages:
 *
 * <ol>
 *   <li>{@link #look} turns the gradient into the direction x;
 *   <li>{@link #correlate} forms x'x;
 *   <li>{@link #solve} finds from it the small matrix q for which x q is nearly orthogonal;
 *   <li>{@link #move} takes x q from w.
 * </ol>
 *
 * Threads may take different ranges of one stage. The cost of the third grows with the cube of the
 * columns, so give each block of a wide matrix its own instance.
 */
public final class Muon {
  /** The share of the momentum that a step keeps. */
  public static final float MOMENTUM = 0.9f;

  /**
   * Added and taken away again, this rounds to zero a direction whose square would be subnormal.
   */
  static final float FLUSH = 0x1p-36f;

  private static final float GRAM_FLUSH = 0x1p-14f;

  /** Each Newton-Schulz iteration takes a singular value s to A s + B s^3 + C s^5. */
  private static final float A = 3.4445f;

  private static final float B = -4.775f;
  private static final float C = 2.0315f;

  /** Two more bring x q closer to orthogonal, and hardly lower a model's loss. */
  private static final int ITERATIONS = 3;

  private final Kernels kernels;
  private final int size;

  /** Each part's. The first becomes the sum. */
  private final Matrix[] grams;

  private final Matrix gram;
  private final Matrix polynomial;
  private final Matrix scratch;
  private final Matrix factor;
  private final float[] partialSums;
  private final float[] squares;

  Muon(Kernels kernels, int columns, int parts) {
    Checks.range("parts", 1, parts, Integer.MAX_VALUE);
    this.kernels = kernels;
    this.size = columns;
    this.grams = new Matrix[parts];
    Arrays.setAll(grams, part -> Matrix.zeros(columns, columns));
    this.gram = grams[0];
    this.polynomial = gram.copy();
    this.scratch = gram.copy();
    this.factor = gram.copy();
    this.partialSums = new float[size * Matrix.BLOCK];
    this.squares = new float[size];
  }

  /**
   * For a range of rows r, with d = (1 - {@link #MOMENTUM}) factors[r] g[r]: m[r] becomes MOMENTUM
   * m[r] + d, and then g[r] becomes MOMENTUM m[r] + d, which is Nesterov's direction. It also
   * multiplies w[r] by {@code keep}.
   */
  public void look(
      float keep, float[] factors, Matrix g, Matrix w, Matrix m, int rowFrom, int rowTo) {
    Checks.range("rows", rowFrom, rowTo, Math.min(Math.min(g.rows(), w.rows()), factors.length));
    if (rowFrom < rowTo) {
      RowKernels.checkAdam(g, w, m, m, rowTo - 1);
      kernels.backend.look(keep, factors, g, w, m, rowFrom, rowTo);
    }
  }

  /** Forms one part's term of x'x, from its range of the rows. Every part must have its turn. */
  public void correlate(int part, Matrix x, int rowFrom, int rowTo) {
    kernels.gradient(x, x, grams[part], rowFrom, rowTo, 0, size);
  }

  /**
   * Finds q, times a step. With the polynomial p = A + B x'x + C (x'x)^2, an iteration takes x to x
   * p and so x'x to p x'x p: only small matrices take part.
   */
  public void solve(float step) {
    for (int part = 1; part < grams.length; part++) {
      kernels.backend.combine(1, grams[part], 1, gram, 0, size);
    }
    double trace = trace(gram);
    if (trace == 0) {
      factor.clear(0, size);
      return;
    }
    scale(gram, 1 / trace);
    flush(gram.data);
    // No singular value may start above 1. The norm of x'x bounds them more tightly than its trace.
    kernels.rows().dots(gram, gram, partialSums, squares, 0, size);
    double norm = Math.sqrt(RowKernels.drain(squares));
    scale(gram, 1 / norm);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      multiply(gram, gram, polynomial);
      kernels.backend.combine(B, gram, C, polynomial, 0, size);
      addToDiagonal(polynomial, A);
      if (iteration > 0) {
        multiply(factor, polynomial, scratch);
      }
      factor.setAll(iteration > 0 ? scratch : polynomial);
      if (iteration + 1 < ITERATIONS) {
        multiply(gram, polynomial, scratch);
        multiply(polynomial, scratch, gram);
      }
    }
    scale(factor, -step / Math.sqrt(trace * norm));
  }

  /** Takes the step times x q from a range of the rows of w. */
  public void move(Matrix x, Matrix w, int rowFrom, int rowTo) {
    kernels.addScores(x, factor, w, rowFrom, rowTo, 0, size);
  }

  /** The products of an idle column's entries would be subnormal. */
  private static void flush(float[] entries) {
    for (int at = 0; at < entries.length; at++) {
      entries[at] = (entries[at] + GRAM_FLUSH) - GRAM_FLUSH;
    }
  }

  private static double trace(Matrix square) {
    double sum = 0;
    for (int i = 0; i < square.rows(); i++) {
      sum += square.get(i, i);
    }
    return sum;
  }

  private static void addToDiagonal(Matrix square, float value) {
    for (int i = 0; i < square.rows(); i++) {
      square.data[square.offset(i) + i] += value;
    }
  }

  private void multiply(Matrix left, Matrix right, Matrix product) {
    kernels.scores(left, right, product, 0, size);
  }

  private void scale(Matrix matrix, double by) {
    kernels.backend.combine((float) by, matrix, 0, matrix, 0, size);
  }
}
