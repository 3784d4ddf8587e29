/** Tables from Java's own objects: maps, arrays and JDBC's results. */
@NullMarked
package org.polytron.io.internal.objects;

import org.jspecify.annotations.NullMarked;
