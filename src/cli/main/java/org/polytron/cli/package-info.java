/**
 * The command line. {@link org.polytron.cli.Main} picks one subcommand, which talks to the user
 * through a terminal and reports a fault by throwing it.
 */
@NullMarked
package org.polytron.cli;

import org.jspecify.annotations.NullMarked;
