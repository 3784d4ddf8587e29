/** Rows to learn from or to predict, and where their features came from. */
@NullMarked
package org.polytron.data;

import org.jspecify.annotations.NullMarked;
