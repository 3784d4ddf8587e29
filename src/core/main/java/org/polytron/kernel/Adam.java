package org.polytron.kernel;

/**
 * The constants of the Adam optimiser. For a gradient g, a step is:
 *
 * <pre>
 * m = beta1 m + (1 - beta1) g
 * v = beta2 v + (1 - beta2) (g^2 + epsilon^2)
 * w = w - step m / sqrt(v)
 * </pre>
 *
 * The caller folds the rate and both bias corrections into {@code step}.
 */
public record Adam(float beta1, float beta2, float epsilon) {
  /** Checks that both decays are in [0, 1) and that epsilon's square is a normal float. */
  public Adam {
    if (!(beta1 >= 0 && beta1 < 1 && beta2 >= 0 && beta2 < 1 && epsilon >= 1e-15f)) {
      throw new IllegalArgumentException(
          "Adam: expected betas in [0, 1) and epsilon >= 1e-15, found "
              + (beta1 + ", " + beta2 + " and " + epsilon));
    }
  }
}
