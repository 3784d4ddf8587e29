/** Rows of binary numbers, with their labels apart: IDX and NumPy. */
@NullMarked
package org.polytron.io.internal.array;

import org.jspecify.annotations.NullMarked;
