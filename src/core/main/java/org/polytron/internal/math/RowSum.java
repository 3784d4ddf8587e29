package org.polytron.internal.math;

import static org.polytron.internal.math.Elementary.fma;

import java.util.Arrays;

/**
 * A sum of multiples of rows, for the scalar kernels. It copies the rows to arrays of their own,
 * since the compiler vectorises a loop only where every array has the same index, and it adds four
 * in one pass.
 */
public final class RowSum {
  /** The most rows that are copied at once. */
  public static final int PANEL = 128;

  private final float[][] copies = new float[PANEL][0];
  private final float[] multiples = new float[4];
  private final float[][] terms = new float[4][0];
  private float[] sum = new float[0];
  private int columns;
  private int waiting;

  /** Copies of so many rows, the first of which is at b[at]. */
  public float[][] copies(float[] b, int at, int stride, int rows, int length) {
    for (int row = 0; row < rows; row++) {
      copy(b, at + row * stride, length, row);
    }
    return copies;
  }

  private float[] copy(float[] b, int at, int length, int place) {
    copies[place] = copies[place].length < length ? new float[length] : copies[place];
    System.arraycopy(b, at, copies[place], 0, length);
    return copies[place];
  }

  /** Begins the sum that is to go to c[at] onwards. */
  public void begin(float[] c, int at, int length, boolean accumulate) {
    columns = length;
    sum = sum.length < columns ? new float[columns] : sum;
    waiting = 0;
    if (accumulate) {
      System.arraycopy(c, at, sum, 0, columns);
    } else {
      Arrays.fill(sum, 0, columns, 0f);
    }
  }

  public void add(float multiple, float[] b, int at) {
    add(multiple, copy(b, at, columns, waiting));
  }

  public void add(float multiple, float[] term) {
    multiples[waiting] = multiple;
    terms[waiting++] = term;
    if (waiting == terms.length) {
      addFour(multiples, terms[0], terms[1], terms[2], terms[3]);
      waiting = 0;
    }
  }

  private void addFour(float[] a, float[] b0, float[] b1, float[] b2, float[] b3) {
    float[] c = sum;
    float a0 = a[0];
    float a1 = a[1];
    float a2 = a[2];
    float a3 = a[3];
    for (int j = 0, end = columns; j < end; j++) {
      c[j] = fma(a3, b3[j], fma(a2, b2[j], fma(a1, b1[j], fma(a0, b0[j], c[j]))));
    }
  }

  public void end(float[] c, int at) {
    for (int t = 0; t < waiting; t++) {
      float a = multiples[t];
      float[] b = terms[t];
      for (int j = 0; j < columns; j++) {
        sum[j] = fma(a, b[j], sum[j]);
      }
    }
    System.arraycopy(sum, 0, c, at, columns);
  }
}
