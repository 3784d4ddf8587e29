package org.polytron.internal.encode;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.kernel.Matrix;

/** One way to turn a raw row into a first layer's inputs: a scaling, and then perhaps bins. */
public record Encoding(Scaling scaling, @Nullable Bins bins, Background background) {
  /** Checks that the bins are for the scaling's features. */
  public Encoding {
    if (bins != null && bins.counts().length != scaling.features()) {
      throw new InvalidDataException("not a valid model: the bins and the scaling differ in width");
    }
    int means = background.means().length;
    if (background.rows() < 0
        || (means > 0 && means != (bins == null ? scaling.features() : bins.knots().length))
        || !Matrix.isFinite(background.means(), 0, means)) {
      throw new InvalidDataException("not a valid model: the background does not fit the inputs");
    }
  }

  public Encoding(Scaling scaling, @Nullable Bins bins) {
    this(scaling, bins, Background.UNKNOWN);
  }

  public Encoding with(Background taken) {
    return new Encoding(scaling, bins, taken);
  }

  /** The feature that each input but the bias's comes from. */
  public int[] features() {
    return bins != null ? bins.features() : IntStream.range(0, scaling.features()).toArray();
  }

  public Encoding(Scaling scaling) {
    this(scaling, null);
  }

  /** Adds about so many bins a feature to a scaling of some data; 0 adds none. */
  public static Encoding fit(ColumnStatistics statistics, Scaling scaling, int bins) {
    if (bins == 0) {
      return new Encoding(scaling);
    }
    Scaling open = scaling.keepingMissing();
    return new Encoding(open, BinsFitter.fit(statistics, open, bins));
  }

  /** The inputs of a first layer, the last of which is the constant 1 of the bias. */
  public int inputs() {
    return (bins == null ? scaling.features() : bins.knots().length) + 1;
  }
}
