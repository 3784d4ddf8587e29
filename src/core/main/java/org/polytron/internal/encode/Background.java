package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.Schema;

/**
 * What an encoding's training rows were like, for explanations and updates.
 *
 * @param rows how many the model has learnt from; 0 if its file does not say
 * @param means the mean of each of the first layer's inputs but the bias's; empty if all count as 0
 */
public record Background(long rows, float[] means) {
  public static final Background UNKNOWN = new Background(0, new float[0]);

  private static final int SAMPLE_ROWS = 1024;

  /** In sparse data without names, what is usual is to be absent. */
  public static Background of(EncodedData source, long rows) {
    Encoding encoding = source.encoding();
    if (encoding.scaling().sparse() && !(source.data().schema() instanceof Schema.Table)) {
      return new Background(rows, new float[0]);
    }
    double[] measured = source.moments(SAMPLE_ROWS).means();
    float[] means = new float[measured.length];
    for (int i = 0; i < means.length; i++) {
      means[i] = !Float.isFinite((float) measured[i]) ? 0 : (float) measured[i];
    }
    return new Background(rows, means);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Background that
        && rows == that.rows
        && Arrays.equals(means, that.means);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(means);
  }
}
