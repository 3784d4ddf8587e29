/** The steps of AAMSE. */
@NullMarked
package org.polytron.internal.autoassociator;

import org.jspecify.annotations.NullMarked;
