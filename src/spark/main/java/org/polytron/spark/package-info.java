/**
 * Polytron in spark.ml: start at {@link org.polytron.spark.PolytronClassifier}. Rows are dealt into
 * {@code Shards}, a {@code StartingPoint} is chosen from a sample of them, and {@code Rounds} of
 * local training and merging lead from there to the model.
 */
@NullMarked
package org.polytron.spark;

import org.jspecify.annotations.NullMarked;
