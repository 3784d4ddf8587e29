/**
 * From what a caller asked for, a {@link org.polytron.internal.recipe.Job}, to the state that a run
 * starts from.
 */
@NullMarked
package org.polytron.internal.recipe;

import org.jspecify.annotations.NullMarked;
