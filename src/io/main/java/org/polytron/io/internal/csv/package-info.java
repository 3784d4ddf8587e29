/**
 * Tables as delimited text. {@code CsvSample} finds the delimiter; {@code HeaderGuess}, {@code
 * ModelHead} or {@code LaterHead} where the data starts; and {@code CsvParser} makes the chunks.
 */
@NullMarked
package org.polytron.io.internal.csv;

import org.jspecify.annotations.NullMarked;
