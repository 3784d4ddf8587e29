/** Polytron behind Tribuo's interfaces: start at {@link org.polytron.tribuo.PolytronTrainer}. */
@NullMarked
package org.polytron.tribuo;

import org.jspecify.annotations.NullMarked;
