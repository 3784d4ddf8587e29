package org.polytron.train;

/** Where the weights start. */
public enum Init {
  /** Uniform within the init scale of zero. */
  UNIFORM,
  /** At k-means centres of each class; the init scale says how sharply they divide the rows. */
  KMEANS
}
