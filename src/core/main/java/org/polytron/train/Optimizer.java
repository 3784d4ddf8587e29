package org.polytron.train;

/** How a gradient moves the weights. */
public enum Optimizer {
  /** By the rate times the mean gradient of the batch. */
  SGD,
  /** By Adam. Weights of features that a sparse batch lacks rest, and so do their moments. */
  ADAM,
  /**
   * By {@link org.polytron.kernel.Muon}, which suits large batches. Biases, gains and the last of
   * several layers move by Adam.
   */
  MUON,
  /** Passive-aggressive: each row by min(rate, L / ((|x|^2 + 1) |y - t|^2)) times its gradient. */
  PA
}
