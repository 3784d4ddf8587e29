/** The steps of LVQ. */
@NullMarked
package org.polytron.internal.lvq;

import org.jspecify.annotations.NullMarked;
