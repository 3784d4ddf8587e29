/** Sparse rows as LIBSVM text. */
@NullMarked
package org.polytron.io.internal.libsvm;

import org.jspecify.annotations.NullMarked;
