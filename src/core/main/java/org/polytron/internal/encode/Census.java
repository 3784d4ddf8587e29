package org.polytron.internal.encode;

import java.util.Arrays;
import org.polytron.data.Schema;

/**
 * What an encoding's training rows were like, for explanations and updates.
 *
 * @param rows how many the model has learnt from; 0 if its file does not say
 * @param means the mean of each of the first layer's inputs but the bias's; empty if all count as 0
 */
public record Census(long rows, float[] means) {
  public static final Census UNKNOWN = new Census(0, new float[0]);

  private static final int SAMPLE_ROWS = 1024;

  /** In sparse data without names, and for a word, what is usual is to be absent. */
  public static Census of(EncodedData source, long rows) {
    Encoding encoding = source.encoding();
    if (encoding.scaling().sparse() && !(source.data().schema() instanceof Schema.Table)) {
      return new Census(rows, new float[0]);
    }
    double[] measured = source.moments(SAMPLE_ROWS).means();
    WideFeatures wide = new WideFeatures(source.data().schema());
    int[] features = encoding.features();
    float[] means = new float[measured.length];
    boolean any = false;
    for (int i = 0; i < means.length; i++) {
      means[i] =
          wide.isTerm(features[i]) || !Float.isFinite((float) measured[i])
              ? 0
              : (float) measured[i];
      any |= means[i] != 0;
    }
    return new Census(rows, any ? means : new float[0]);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Census that && rows == that.rows && Arrays.equals(means, that.means);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(means);
  }
}
