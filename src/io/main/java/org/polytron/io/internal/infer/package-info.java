/**
 * What a table's columns mean: inferred from their summaries for training, or matched to a model's.
 * Nothing here reads a row or knows a format.
 */
@NullMarked
package org.polytron.io.internal.infer;

import org.jspecify.annotations.NullMarked;
