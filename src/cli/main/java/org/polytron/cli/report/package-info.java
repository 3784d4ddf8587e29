/**
 * Pictures and self-contained HTML pages. Users' text reaches a page only through {@link
 * org.polytron.cli.report.Html}.
 */
@NullMarked
package org.polytron.cli.report;

import org.jspecify.annotations.NullMarked;
