/** Results as text, CSV and JSON. */
@NullMarked
package org.polytron.cli.summary;

import org.jspecify.annotations.NullMarked;
