/**
 * The arithmetic: checked entry points ({@link org.polytron.kernel.Kernels}, {@link
 * org.polytron.kernel.ClassSoftmax}, {@link org.polytron.kernel.RowKernels}) in front of one vector
 * and one scalar backend that give the same bits. Only this package imports {@code
 * jdk.incubator.vector}.
 */
@NullMarked
package org.polytron.kernel;

import org.jspecify.annotations.NullMarked;
