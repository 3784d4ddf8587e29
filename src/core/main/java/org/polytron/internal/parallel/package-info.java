/** Threads for the other packages. Work is cut so that no result depends on their number. */
@NullMarked
package org.polytron.internal.parallel;

import org.jspecify.annotations.NullMarked;
