package org.polytron.internal.fit;

import java.util.Arrays;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.math.Seeds;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.kernel.SparseRows;

/**
 * Input noise and dropout, each a function of the seed, the epoch and the row. Noise is added to
 * dense features in units of their typical size; it multiplies sparse ones, so zeros stay zeros.
 */
public final class Perturbation {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  /** Dropout decides with one byte of a hash for each value. */
  private static final int LEVELS = 256;

  private final float noise;
  private final float[] amplitudes;
  private final int dropLevels;
  private final float keptFactor;

  public Perturbation(double deviation, double dropout, Scaling scaling, float rowLength) {
    int features = scaling.features();
    this.noise = (float) deviation;
    this.amplitudes = new float[noise == 0 || scaling.sparse() ? 0 : Matrix.padded(features)];
    float amplitude = (float) (noise * rowLength / Math.sqrt(features)) * RowKernels.UNIT_NOISE;
    Arrays.fill(amplitudes, 0, Math.min(features, amplitudes.length), amplitude);
    this.dropLevels = (int) Math.round(dropout * LEVELS);
    this.keptFactor = (float) LEVELS / (LEVELS - dropLevels);
  }

  public void apply(Batch batch, long epochSeed) {
    if (noise == 0 && dropLevels == 0) {
      return;
    }
    if (batch.encoded() instanceof SparseRows x) {
      applySparse(x, batch.rows(), epochSeed);
      return;
    }
    Matrix x = (Matrix) batch.encoded();
    for (int i = 0; i < batch.size(); i++) {
      long key = Seeds.derive(epochSeed, batch.rows()[i]);
      KERNELS.addNoise(x, i, (int) key, amplitudes);
      if (dropLevels > 0) {
        drop(x.array(), x.offset(i), x.columns() - 1, key);
      }
    }
  }

  private void drop(float[] values, int at, int count, long key) {
    for (int j = 0; j < count; j += Long.BYTES) {
      long levels = Seeds.derive(key, j);
      for (int p = at + j, end = at + Math.min(count, j + Long.BYTES);
          p < end;
          p++, levels >>>= 8) {
        values[p] *= keptFactor * kept(levels);
      }
    }
  }

  /** Rebuilds the rows in place without their dropped entries, which then cost no arithmetic. */
  private void applySparse(SparseRows x, long[] rows, long epochSeed) {
    int[] ends = new int[x.rows()];
    Arrays.setAll(ends, i -> x.start(i + 1));
    x.clear();
    for (int i = 0, from = 0; i < ends.length; from = ends[i++]) {
      long key = Seeds.derive(epochSeed, rows[i]);
      int bias = ends[i] - 1;
      for (int p = from; noise > 0 && p < bias; p++) {
        x.values()[p] *= 1 + noise * (float) Math.sqrt(12) * (Seeds.uniform(~key, p - from) - 0.5f);
      }
      x.endRow(keep(x.indices(), x.values(), from, bias, x.start(i), key));
    }
  }

  /** Moves the kept entries of [from, bias), and the bias, to {@code at}; returns their end. */
  private int keep(int[] indices, float[] values, int from, int bias, int at, long key) {
    int end = at;
    long levels = 0;
    for (int p = from; p < bias; p++, levels >>>= 8) {
      if ((p - from) % Long.BYTES == 0) {
        levels = Seeds.derive(key, p - from);
      }
      indices[end] = indices[p];
      values[end] = values[p] * keptFactor;
      end += kept(levels);
    }
    indices[end] = indices[bias];
    values[end] = values[bias];
    return end + 1;
  }

  /** 1 or 0 by the lowest byte, with no branch. */
  private int kept(long levels) {
    return (dropLevels - 1 - ((int) levels & 0xff)) >>> 31;
  }
}
