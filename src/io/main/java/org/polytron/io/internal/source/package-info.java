/**
 * What all data formats share: opening and decompressing a file, and parsing its chunks in
 * parallel.
 */
@NullMarked
package org.polytron.io.internal.source;

import org.jspecify.annotations.NullMarked;
