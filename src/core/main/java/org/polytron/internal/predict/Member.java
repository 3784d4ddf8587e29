package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/**
 * One network of a model.
 *
 * @param layers each has a row for each input and a last one for the bias, and a column for each
 *     output, or two if it {@link #isGated is gated}. For LVQ, prototype m has the weights 2m and
 *     the bias -|m|^2.
 */
public record Member(Design design, List<Matrix> layers) {
  /** Copies the list. */
  public Member {
    layers = List.copyOf(layers);
  }

  /** Whether one of these layers is gated, and so has two columns for each of its outputs. */
  public static boolean isGated(List<Matrix> layers, int layer) {
    return layer + 1 < layers.size()
        && layers.get(layer).columns() == 2 * (layers.get(layer + 1).rows() - 1);
  }

  /** The same member with its scores divided by a temperature. */
  public Member tempered(double temperature) {
    List<Matrix> divided = new ArrayList<>(layers);
    Matrix last = divided.remove(divided.size() - 1).copy();
    float factor = (float) (1 / temperature);
    for (int at = 0; at < last.array().length; at++) {
      last.array()[at] *= factor;
    }
    divided.add(last);
    return new Member(
        design.with(design.settings().with(Setting.TEMPERATURE, temperature)), divided);
  }

  /** Which of the last layer's neurons belong to which class. */
  public NeuronLayout layout() {
    return design.layout();
  }
}
