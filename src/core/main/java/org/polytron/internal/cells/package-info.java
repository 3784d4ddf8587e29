/** What a table's cells mean, and the features that they become, in a file and in a map alike. */
@NullMarked
package org.polytron.internal.cells;

import org.jspecify.annotations.NullMarked;
