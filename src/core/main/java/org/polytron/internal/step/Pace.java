package org.polytron.internal.step;

/**
 * How far the step under way goes, and on how many threads. One thread sets it, and the tasks read
 * it.
 */
final class Pace {
  double rate;

  /** The size of a step of SGD or of Adam at that rate. */
  double size;

  int threads = 1;
}
