/**
 * Data in compact storage, and its way to the kernels: a {@link org.polytron.data.DatasetBuilder}
 * encodes rows in blocks, a {@link org.polytron.data.Dataset} names them, and a {@link
 * org.polytron.data.Batch} fetches and scales them. Nothing here knows a file format.
 */
@NullMarked
package org.polytron.data;

import org.jspecify.annotations.NullMarked;
