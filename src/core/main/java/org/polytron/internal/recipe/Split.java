package org.polytron.internal.recipe;

import org.polytron.data.Dataset;

/** Rows to train on and rows to validate on. Both are views, so a split takes no memory. */
record Split(Dataset training, Dataset validation) {}
