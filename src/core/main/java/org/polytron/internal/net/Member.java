package org.polytron.internal.net;

import java.util.List;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/**
 * One network of a model.
 *
 * @param layers each has a row for each input and a last one for the bias, and a column for each
 *     output. For LVQ, prototype m has the weights 2m and the bias -|m|^2.
 * @param share its weight in the mean of the members' probabilities
 */
public record Member(Design design, List<Matrix> layers, float share) {
  /** Copies the list, and checks the share. */
  public Member {
    layers = List.copyOf(layers);
    Model.require(share > 0 && share <= 1, "a member's share is not above 0 and at most 1");
  }

  /** Which of the last layer's neurons belong to which class. */
  public NeuronLayout layout() {
    return design.layout();
  }
}
