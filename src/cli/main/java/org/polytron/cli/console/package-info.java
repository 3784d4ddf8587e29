/** The terminal: results, notes, progress, signals and exit codes. */
@NullMarked
package org.polytron.cli.console;

import org.jspecify.annotations.NullMarked;
