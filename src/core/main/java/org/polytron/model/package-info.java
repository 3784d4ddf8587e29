/**
 * Trained models, prediction and evaluation. Every method is one layer of weights and a rule that
 * turns its scores into a class.
 */
@NullMarked
package org.polytron.model;

import org.jspecify.annotations.NullMarked;
