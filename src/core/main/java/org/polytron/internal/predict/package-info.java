/**
 * The one description of a model, {@link org.polytron.internal.predict.Model}, and prediction from
 * it.
 */
@NullMarked
package org.polytron.internal.predict;

import org.jspecify.annotations.NullMarked;
