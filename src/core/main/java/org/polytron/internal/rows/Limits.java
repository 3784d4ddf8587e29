package org.polytron.internal.rows;

import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Matrix;

/** The sizes past which input is refused, before any memory is spent on it. */
public final class Limits {
  public static final int MAX_FEATURES = 1 << 27;
  public static final int MAX_CLASSES = 100_000;

  /** The largest magnitude that a data set holds. */
  public static final double MAX_VALUE = Float.MAX_VALUE / 2;

  /** Features (and the bias) times neurons, with the neurons rounded up to a multiple of 16. */
  public static final long MAX_WEIGHTS = Matrix.MAX_SIZE;

  private Limits() {}

  /** Refuses a number of features past the limit. */
  public static void checkFeatures(long features) {
    if (features > MAX_FEATURES) {
      throw new InvalidDataException(
          features + " features are more than the limit of " + MAX_FEATURES);
    }
  }

  static void checkClasses(int classes) {
    if (classes > MAX_CLASSES) {
      throw new InvalidDataException(
          "more than "
              + MAX_CLASSES
              + " different labels, which is the limit; is the label an id or a measurement?");
    }
  }

  /** Refuses a layer past the limit, or one whose {@code copies} cannot fit in this JVM's heap. */
  public static void checkWeights(long features, long neurons, int copies) {
    long size = neurons > MAX_WEIGHTS ? Long.MAX_VALUE : Matrix.size(features + 1, (int) neurons);
    String layer = features + " features x " + neurons + " neurons";
    if (size > MAX_WEIGHTS) {
      throw new InvalidDataException(
          layer + " are more than the limit of " + MAX_WEIGHTS + " weights; use fewer of either");
    }
    long megabytes = (size * copies * Float.BYTES >> 20) + 1;
    long heap = Runtime.getRuntime().maxMemory() >> 20;
    if (megabytes > heap) {
      throw new InvalidDataException(
          layer
              + " need "
              + megabytes
              + " MB and the heap has "
              + heap
              + "; use fewer of either, or raise -Xmx (in JAVA_OPTS on the command line)");
    }
  }
}
