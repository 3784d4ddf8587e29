/**
 * What the training of every method shares: the one epoch loop, {@link
 * org.polytron.internal.fit.Fit}, and a run's state.
 */
@NullMarked
package org.polytron.internal.fit;

import org.jspecify.annotations.NullMarked;
