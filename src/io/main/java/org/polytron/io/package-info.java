/**
 * Files: {@link org.polytron.io.Datasets} reads data, {@link org.polytron.io.ModelFiles} saves and
 * loads models, and {@link org.polytron.io.AtomicFiles} writes any output whole or not at all.
 *
 * <p>Data goes from a {@code Source} (file or pipe, decompressed) to an {@code Input} (chunks of
 * whole records) to a {@code Pipeline}, whose threads each run a {@code RecordParser} of the
 * format's {@code FormatReader} and commit their rows in file order.
 */
@NullMarked
package org.polytron.io;

import org.jspecify.annotations.NullMarked;
