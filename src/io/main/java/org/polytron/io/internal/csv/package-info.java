/** Tables as delimited text. */
@NullMarked
package org.polytron.io.internal.csv;

import org.jspecify.annotations.NullMarked;
