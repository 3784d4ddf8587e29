/**
 * The one {@link org.polytron.internal.step.Step} by which CCE, CE and DIVA learn, and where their
 * weights start.
 */
@NullMarked
package org.polytron.internal.step;

import org.jspecify.annotations.NullMarked;
