/** Options that several commands share, and the files that they name. */
@NullMarked
package org.polytron.cli.option;

import org.jspecify.annotations.NullMarked;
