package org.polytron.cli;

import org.polytron.data.Batch;
import org.polytron.data.Dataset;
import org.polytron.data.ScaledData;
import org.polytron.data.Scaling;
import org.polytron.data.Seeds;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/** A hash of all that training sees of some data: each row's label, weight and scaled values. */
final class DataHash {
  private DataHash() {}

  static String of(Dataset data, Scaling scaling) {
    ScaledData source = new ScaledData(data, scaling);
    Batch batch = new Batch(scaling, 1);
    long hash = Seeds.derive(data.labels().hashCode(), data.features());
    for (long row = 0; row < data.rows(); row++) {
      source.load(batch, row, 1);
      hash = add(hash, batch.classes()[0], batch.weights()[0]);
      switch (batch.inputs()) {
        case Matrix dense -> {
          for (int column = 0; column < dense.columns(); column++) {
            hash = add(hash, column, dense.get(0, column));
          }
        }
        case SparseRows sparse -> {
          for (int at = sparse.start(0); at < sparse.start(1); at++) {
            hash = add(hash, sparse.indices()[at], sparse.values()[at]);
          }
        }
      }
    }
    return Long.toHexString(hash);
  }

  private static long add(long hash, int place, float value) {
    return Seeds.derive(hash, (long) place << 32 ^ Float.floatToIntBits(value));
  }
}
