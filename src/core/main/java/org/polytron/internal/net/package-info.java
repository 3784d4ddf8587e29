/**
 * The one description of a model, {@link org.polytron.internal.net.Model}, and prediction from it.
 */
@NullMarked
package org.polytron.internal.net;

import org.jspecify.annotations.NullMarked;
