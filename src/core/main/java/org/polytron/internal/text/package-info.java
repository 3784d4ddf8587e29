/** Lines, words and numbers in text, and the terms that words become. */
@NullMarked
package org.polytron.internal.text;

import org.jspecify.annotations.NullMarked;
