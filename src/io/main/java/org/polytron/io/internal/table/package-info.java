/**
 * The one typed form of every table: a source of chunks that can be read again, and the summaries
 * of its columns.
 */
@NullMarked
package org.polytron.io.internal.table;

import org.jspecify.annotations.NullMarked;
