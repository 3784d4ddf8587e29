/**
 * JMH benchmarks, which {@code jmh/run} drives. Each checks its result in its setup, before it is
 * timed.
 */
@NullMarked
package org.polytron.jmh;

import org.jspecify.annotations.NullMarked;
