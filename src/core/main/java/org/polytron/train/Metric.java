package org.polytron.train;

/**
 * The coordinates in which CCE trains on dense data, and so what k-means, noise and weight decay
 * take as near. The change of coordinates is linear, and ends up multiplied into the weights: the
 * model is one layer whichever is chosen.
 */
public enum Metric {
  /** The scaled features. */
  NONE,
  /** Features that are uncorrelated within a class. */
  WHITENED,
  /** Those, stretched along the directions that a small pilot model tells classes apart by. */
  LEARNED,
  /** The same twice over, for data in which few directions matter. */
  FOCUSED
}
