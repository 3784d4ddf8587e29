package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * Gives each scaled feature a free curve: straight between knots, level past the outer ones, and 0
 * where the feature is 0. A layer has an input for each knot, so its weights are the curve's
 * heights there. A value sets at most the two knots around it, however many there are.
 *
 * <p>Knots lie on the {@link #clip softly clipped} value. A feature's inputs are its negative knots
 * from 0 outwards, its positive ones likewise, and last a NaN if it has a flag for missing values.
 */
public final class Bins {
  /** The clipped value nears this far from 0. */
  public static final float REACH = 3;

  /** Larger values are clipped to the same float, and their squares could overflow. */
  public static final float LARGEST = 1e6f;

  private static final float CLIPPED_FLAG = clip(1);
  private static final int CELLS = 4;

  private final int[] counts;
  private final float[] knots;

  /** For each feature, where its negative knots, its positive ones and its flag begin. */
  private final int[] runs;

  /** For each input, how far its knot is from 0. */
  private final float[] reaches;

  /**
   * Spares most of a search. Each run's reach is cut into equal cells, {@link #CELLS} for each of
   * its knots, and this has for each cell the first knot that does not lie in an earlier one.
   */
  private final int[] cellKnots;

  /** For each run, its cells over its reach. */
  private final float[] cellScales;

  /** Checks and keeps the arrays: each feature's number of inputs, and all their knots. */
  public Bins(int[] counts, float[] knots) {
    this.counts = counts;
    this.knots = knots;
    this.runs = new int[3 * counts.length + 1];
    int at = 0;
    for (int j = 0; j < counts.length; j++) {
      require(counts[j] >= 0 && counts[j] <= knots.length - at);
      int end = at + counts[j];
      runs[3 * j] = at;
      runs[3 * j + 1] = runEnd(at, end, -1);
      runs[3 * j + 2] = runEnd(runs[3 * j + 1], end, 1);
      require(
          runs[3 * j + 2] == end || (runs[3 * j + 2] == end - 1 && Float.isNaN(knots[end - 1])));
      at = end;
    }
    require(at == knots.length);
    runs[3 * counts.length] = at;
    this.reaches = new float[knots.length];
    for (int k = 0; k < knots.length; k++) {
      reaches[k] = Math.abs(knots[k]);
    }
    this.cellKnots = new int[CELLS * knots.length];
    this.cellScales = new float[3 * counts.length];
    for (int run = 0; run < cellScales.length; run++) {
      int first = runs[run];
      int count = runs[run + 1] - first;
      cellScales[run] =
          count > 1
              ? Math.min((CELLS * count - 1) / reaches[first + count - 1], Float.MAX_VALUE)
              : 0;
      for (int cell = 0, k = first; count > 1 && cell < CELLS * count; cell++) {
        while (k < first + count - 1 && (int) (reaches[k] * cellScales[run]) < cell) {
          k++;
        }
        cellKnots[CELLS * first + cell] = k;
      }
    }
  }

  private int runEnd(int from, int limit, int sign) {
    int at = from;
    while (at < limit
        && sign * knots[at] > (at == from ? 0 : sign * knots[at - 1])
        && sign * knots[at] <= 2 * REACH) {
      at++;
    }
    return at;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new InvalidDataException("not a valid model: the knots of its bins are out of order");
    }
  }

  /** v / sqrt(1 + (v / 3)^2), which is nearly v around 0. */
  static float clip(float value) {
    float bounded = value < -LARGEST ? -LARGEST : value > LARGEST ? LARGEST : value;
    float part = bounded / REACH;
    return bounded / (float) Math.sqrt(part * part + 1);
  }

  /** The number of inputs of each feature. Leave it as it is. */
  public int[] counts() {
    return counts;
  }

  /** Each input's knot. Leave it as it is. */
  public float[] knots() {
    return knots;
  }

  /** The feature that each input belongs to. */
  public int[] features() {
    int[] features = new int[knots.length];
    for (int j = 0; j < counts.length; j++) {
      Arrays.fill(features, runs[3 * j], runs[3 * j + 3], j);
    }
    return features;
  }

  /** For each input, the knot before it on the way out from 0; 0 if there is none. */
  public float[] innerKnots() {
    float[] inner = new float[knots.length];
    for (int run = 0; run + 1 < runs.length; run++) {
      for (int k = runs[run] + 1; k < runs[run + 1]; k++) {
        inner[k] = knots[k - 1];
      }
    }
    return inner;
  }

  /**
   * The same layer for inputs that are ramps, each rising from 0 at the {@link #innerKnots inner
   * knot} to 1 at its own: every row less the one before it in its run.
   */
  public Matrix differences(Matrix layer) {
    Matrix differences = layer.copy();
    float[] inner = innerKnots();
    for (int k = 0; k < knots.length; k++) {
      for (int n = 0; inner[k] != 0 && n < layer.columns(); n++) {
        differences.set(k, n, layer.get(k, n) - layer.get(k - 1, n));
      }
    }
    return differences;
  }

  /** Appends the inputs of a scaled row to {@code out}, the bias input included. */
  void expand(Inputs scaled, int row, SparseRows out) {
    int at;
    float bias = 1;
    if (scaled instanceof SparseRows x) {
      at = out.reserve(2 * (x.start(row + 1) - x.start(row)));
      for (int p = x.start(row), end = x.start(row + 1) - 1; p < end; p++) {
        at = put(x.indices()[p], x.values()[p], out, at);
        bias = Float.isInfinite(x.values()[p]) ? Float.NaN : bias;
      }
    } else {
      Matrix x = (Matrix) scaled;
      at = out.reserve(2 * x.columns());
      for (int j = 0, from = x.offset(row); j < counts.length; j++) {
        at = put(j, x.array()[from + j], out, at);
        bias = Float.isInfinite(x.array()[from + j]) ? Float.NaN : bias;
      }
    }
    // An infinite value spoils the scores, as it does without bins, and so the row is refused.
    out.endRow(put(out, at, knots.length, bias));
  }

  /**
   * The sign and the usual search take no branch, since a processor could not predict them. A flag
   * needs no clipping.
   */
  private int put(int feature, float value, SparseRows out, int at) {
    int run = 3 * feature + (Float.isNaN(value) ? 2 : ~Float.floatToRawIntBits(value) >>> 31);
    int first = runs[run];
    int count = runs[run + 1] - first;
    if (value == 0 || count == 0) {
      return at;
    } else if (Float.isNaN(value) || (value == 1 && reaches[first + count - 1] <= CLIPPED_FLAG)) {
      return put(out, at, first + count - 1, 1);
    }
    float distance = clip(Math.abs(value));
    if (count == 1 || distance <= reaches[first]) {
      return put(out, at, first, RowKernels.packable(Math.min(1, distance / reaches[first])));
    }
    float last = reaches[first + count - 1];
    distance = distance < last ? distance : last;
    int k = cellKnots[CELLS * first + (int) (distance * cellScales[run])];
    k += Float.floatToRawIntBits(reaches[k] - distance) >>> 31;
    while (reaches[k] < distance) {
      k++;
    }
    float share = RowKernels.packable((distance - reaches[k - 1]) / (reaches[k] - reaches[k - 1]));
    // A value on a knot sets only that one, whose entry then takes the inner one's place.
    put(out, at, k - 1, 1 - share);
    return put(out, at + (Float.floatToRawIntBits(share - 1) >>> 31), k, share);
  }

  private static int put(SparseRows out, int at, int index, float value) {
    out.indices()[at] = index;
    out.values()[at] = value;
    return at + 1;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bins that
        && Arrays.equals(counts, that.counts)
        && Arrays.equals(knots, that.knots);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(knots);
  }
}
