/** Training by back-propagation, for members that have bins, gains or hidden layers. */
@NullMarked
package org.polytron.internal.network;

import org.jspecify.annotations.NullMarked;
