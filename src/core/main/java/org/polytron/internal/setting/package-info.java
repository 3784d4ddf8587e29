/** Every setting, declared once, and typed values for them. */
@NullMarked
package org.polytron.internal.setting;

import org.jspecify.annotations.NullMarked;
