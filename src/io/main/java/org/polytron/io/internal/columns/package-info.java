/** What a table that is stored by column provides. It is exported for Parquet, and is not API. */
@NullMarked
package org.polytron.io.internal.columns;

import org.jspecify.annotations.NullMarked;
