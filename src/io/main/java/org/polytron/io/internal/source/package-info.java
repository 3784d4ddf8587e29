/**
 * From a path to chunks of records that threads parse in order: pipes, zips, compression and
 * encodings, and the rows that the parsers make.
 */
@NullMarked
package org.polytron.io.internal.source;

import org.jspecify.annotations.NullMarked;
