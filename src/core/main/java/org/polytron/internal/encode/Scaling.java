package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;

/**
 * The immutable steps from a row as it was read to the layer's input. For feature j:
 *
 * <ol>
 *   <li>a missing x becomes fills[j], which is NaN where bins have a use for it;
 *   <li>v = (x - centres[j]) scales[j];
 *   <li>if gains[j] is not 0, v = sign(v) log(1 + |v|) gains[j];
 *   <li>with {@code unitRows}, the row is divided by its length, unless that is 0.
 * </ol>
 *
 * The fills and the gains are empty where no feature has one. {@link Scale} fits a scaling to data.
 */
public final class Scaling {
  final double[] fills;
  final double[] centres;
  final float[] scales;
  final float[] gains;
  private final boolean unitRows;
  private final boolean sparse;

  /** Copies and checks the arrays. {@code sparse} says that rows reach the kernels as lists. */
  public Scaling(
      double[] fills,
      double[] centres,
      float[] scales,
      float[] gains,
      boolean unitRows,
      boolean sparse) {
    this.fills = fills.clone();
    this.centres = centres.clone();
    this.scales = scales.clone();
    this.gains = gains.clone();
    this.unitRows = unitRows;
    this.sparse = sparse;
    int features = scales.length;
    if (centres.length != features
        || (fills.length != 0 && fills.length != features)
        || (gains.length != 0 && gains.length != features)) {
      throw new InvalidDataException("scaling: expected " + features + " values in each step");
    }
    for (int j = 0; j < features; j++) {
      double sum =
          centres[j]
              + scales[j]
              + (fills.length > 0 && !Double.isNaN(fills[j]) ? fills[j] : 0)
              + (gains.length > 0 ? gains[j] : 0);
      if (!Double.isFinite(sum)) {
        throw new InvalidDataException("scaling: expected finite values for feature " + j);
      }
    }
  }

  /** The scaling that changes nothing. */
  public static Scaling identity(int features, boolean sparse) {
    float[] ones = new float[features];
    Arrays.fill(ones, 1f);
    return new Scaling(new double[0], new double[features], ones, new float[0], false, sparse);
  }

  /** The same, but a missing value stays NaN, unless a later step needs a number. */
  Scaling keepingMissing() {
    double[] missing = new double[fills.length];
    Arrays.fill(missing, Double.NaN);
    return unitRows || gains.length > 0
        ? this
        : new Scaling(missing, centres, scales, gains, false, sparse);
  }

  public int features() {
    return scales.length;
  }

  public double[] fills() {
    return fills.clone();
  }

  public double[] centres() {
    return centres.clone();
  }

  public float[] scales() {
    return scales.clone();
  }

  public float[] gains() {
    return gains.clone();
  }

  public boolean unitRows() {
    return unitRows;
  }

  public boolean sparse() {
    return sparse;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Scaling that
        && Arrays.equals(fills, that.fills)
        && Arrays.equals(centres, that.centres)
        && Arrays.equals(scales, that.scales)
        && Arrays.equals(gains, that.gains)
        && unitRows == that.unitRows
        && sparse == that.sparse;
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(centres) + Arrays.hashCode(scales);
  }
}
