package org.polytron.internal.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The non-zero features of one row of cells, in ascending order. One thread reuses it. */
public final class CellRow {
  public int[] indices = new int[16];
  public double[] values = new double[16];
  public int count;

  public final Decimals decimals;
  private @Nullable TermCounts terms;

  /** A row whose lists are read by a parser for decimal points. */
  public CellRow(Decimals decimals) {
    this.decimals = decimals;
  }

  /** Adds a feature that comes after all so far, unless it is 0. */
  public void add(int feature, double value) {
    if (count == indices.length) {
      reserve(1);
    }
    indices[count] = feature;
    values[count] = value;
    count += value == 0 ? 0 : 1;
  }

  /** Adds some of another row's features. */
  public void add(CellRow other, int from, int to) {
    reserve(to - from);
    for (int p = from; p < to; p++) {
      indices[count] = other.indices[p];
      values[count++] = other.values[p];
    }
  }

  /** Makes room for so many more. */
  public void reserve(int more) {
    if (count + more > indices.length) {
      indices = Arrays.copyOf(indices, 2 * (count + more));
      values = Arrays.copyOf(values, indices.length);
    }
  }

  /** All of so many features. */
  public double[] dense(int features) {
    double[] row = new double[features];
    for (int p = 0; p < count; p++) {
      row[indices[p]] = values[p];
    }
    return row;
  }

  TermCounts terms() {
    terms = terms == null ? new TermCounts() : terms;
    return terms;
  }
}
