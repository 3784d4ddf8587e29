/** Raw rows in compact blocks, on the heap or mapped, and what one pass tells of them. */
@NullMarked
package org.polytron.internal.rows;

import org.jspecify.annotations.NullMarked;
