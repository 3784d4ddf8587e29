/** The bytes of model files and checkpoints, in every format version. */
@NullMarked
package org.polytron.io.internal.store;

import org.jspecify.annotations.NullMarked;
