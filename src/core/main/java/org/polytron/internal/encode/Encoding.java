package org.polytron.internal.encode;

/** One way to turn a raw row into a first layer's inputs. */
public record Encoding(Scaling scaling) {
  /** The inputs of a first layer, the last of which is the constant 1 of the bias. */
  public int inputs() {
    return scaling.features() + 1;
  }
}
