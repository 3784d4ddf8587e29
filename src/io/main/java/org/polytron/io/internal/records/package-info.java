/** Tables with a record in each line: ARFF, JSON Lines and fastText's lines. */
@NullMarked
package org.polytron.io.internal.records;

import org.jspecify.annotations.NullMarked;
