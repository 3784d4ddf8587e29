/**
 * The papers' experiments: the toy problems, and Table 1's protocol on any data. It draws nothing.
 */
@NullMarked
package org.polytron.cli.experiment;

import org.jspecify.annotations.NullMarked;
