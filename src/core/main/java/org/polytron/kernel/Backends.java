package org.polytron.kernel;

import org.polytron.internal.math.Platform;

/** Chooses the backend, once. */
final class Backends {
  static final Backend REFERENCE = new ScalarBackend();
  static final Backend ACTIVE = choose();

  private Backends() {}

  private static Backend choose() {
    String wanted = System.getProperty("polytron.kernels", "vector");
    if (wanted.equals("scalar")) {
      return REFERENCE;
    }
    if (!wanted.equals("vector")) {
      System.err.println(
          "polytron: ignoring -Dpolytron.kernels=" + wanted + "; use vector or scalar");
    }
    String obstacle = Platform.vectorObstacle();
    if (obstacle == null) {
      try {
        return new VectorBackend();
      } catch (LinkageError changed) {
        obstacle = "this JDK's Vector API has changed (" + changed + "); use JDK 17, 21 or 25";
      }
    }
    System.err.println("polytron: using the slow scalar kernels, because " + obstacle);
    return REFERENCE;
  }
}
