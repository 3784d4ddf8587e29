/**
 * Reads Parquet for {@link org.polytron.io.Datasets}, which finds it on the class path. Not API.
 */
@NullMarked
package org.polytron.parquet.internal;

import org.jspecify.annotations.NullMarked;
