/** Tables whose files give each column a type: Parquet, ARFF and fastText's lines. Not API. */
@NullMarked
package org.polytron.io.internal.records;

import org.jspecify.annotations.NullMarked;
