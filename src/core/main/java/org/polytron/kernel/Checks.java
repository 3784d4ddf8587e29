package org.polytron.kernel;

/** The argument checks of the public kernels. They allocate nothing unless they fail. */
final class Checks {
  private Checks() {}

  static void equal(String name, int expected, int found) {
    if (expected != found) {
      throw new IllegalArgumentException(name + ": expected " + expected + ", found " + found);
    }
  }

  static void range(String name, int from, int to, int size) {
    if (from < 0 || from > to || to > size) {
      throw new IllegalArgumentException(
          name + ": expected a range within 0 to " + size + ", found " + from + " to " + to);
    }
  }

  static void index(String name, int index, int size) {
    if (index < 0 || index >= size) {
      throw new IllegalArgumentException(
          name + ": expected 0 to " + (size - 1) + ", found " + index);
    }
  }

  static void apart(Matrix output, Inputs input) {
    if (input instanceof Matrix matrix && matrix.data == output.data) {
      throw new IllegalArgumentException("output: expected an array of its own, found an input's");
    }
  }
}
