/** Trained models, prediction and evaluation. */
@NullMarked
package org.polytron.model;

import org.jspecify.annotations.NullMarked;
