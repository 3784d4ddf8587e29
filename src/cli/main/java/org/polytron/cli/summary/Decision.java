package org.polytron.cli.summary;

/**
 * How probabilities become a label.
 *
 * @param positive the class that a row gets from the threshold on, or -1 to take the likeliest
 * @param least a row whose label has a lower probability gets none
 */
public record Decision(int positive, float threshold, float least) {
  boolean isPlain() {
    return positive < 0 && least == 0;
  }

  /** The class, or -1 to abstain. */
  int of(int likeliest, float[] probabilities) {
    int k =
        positive < 0 ? likeliest : probabilities[positive] >= threshold ? positive : 1 - positive;
    return least > 0 && probabilities[k] < least ? -1 : k;
  }
}
