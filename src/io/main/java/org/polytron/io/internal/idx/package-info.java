/** Images and their labels in IDX files. */
@NullMarked
package org.polytron.io.internal.idx;

import org.jspecify.annotations.NullMarked;
