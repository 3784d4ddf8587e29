/** From paths or a table to a data set: which files, which format, and the passes over the rows. */
@NullMarked
package org.polytron.io.internal.read;

import org.jspecify.annotations.NullMarked;
