/** The trainers: settings and data go in, and an immutable model comes out. */
@NullMarked
package org.polytron.train;

import org.jspecify.annotations.NullMarked;
