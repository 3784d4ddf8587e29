/**
 * Tables as delimited text. {@code CsvSample} and {@code HeaderGuess} find where the data starts. A
 * {@code Survey} tallies the columns, and {@code ColumnRoles} decides a {@code Plan} from it; for a
 * later file, {@code ModelMatch} takes the plan from the model. {@code CsvParser} makes the rows.
 */
@NullMarked
package org.polytron.io.internal.csv;

import org.jspecify.annotations.NullMarked;
