/** The way from a raw row to a layer's inputs, and the batches that hold them. */
@NullMarked
package org.polytron.internal.encode;

import org.jspecify.annotations.NullMarked;
