/** Arithmetic that gives the same bits on every JDK: random numbers, shuffles and rounding. */
@NullMarked
package org.polytron.internal.math;

import org.jspecify.annotations.NullMarked;
