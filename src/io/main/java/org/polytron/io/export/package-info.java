/** Writes models for other tools to run or read: ONNX graphs and NumPy archives. */
@NullMarked
package org.polytron.io.export;

import org.jspecify.annotations.NullMarked;
