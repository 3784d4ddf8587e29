/** The steps of CCE and CE, and where their weights start. */
@NullMarked
package org.polytron.internal.cce;

import org.jspecify.annotations.NullMarked;
