package org.polytron.train;

/** Training has stopped because its loss or weights are no longer finite. */
public final class DivergenceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int epoch;

  public DivergenceException(int epoch, double rate) {
    super(
        "training diverged in epoch "
            + epoch
            + "; lower the rate (now "
            + (float) rate
            + ") or choose a scaling that suits the data");
    this.epoch = epoch;
  }

  /** The epoch in which it happened, counting from 1. */
  public int epoch() {
    return epoch;
  }
}
