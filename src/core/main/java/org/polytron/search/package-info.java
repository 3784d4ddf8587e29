/** Choosing among settings: stratified cross-validation, and a search within a time budget. */
@NullMarked
package org.polytron.search;

import org.jspecify.annotations.NullMarked;
