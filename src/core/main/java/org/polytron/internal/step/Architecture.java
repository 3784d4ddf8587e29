package org.polytron.internal.step;

import java.util.List;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Activation;
import org.polytron.train.Optimizer;

/**
 * The shape of a member's network.
 *
 * @param hidden the outputs of each hidden layer
 * @param gated whether the first of those has two scores for each output
 * @param ramped whether the first layer is a {@link RampInput}, and not a {@link PlainInput}
 */
public record Architecture(List<Integer> hidden, boolean gated, boolean ramped) {
  /** The shape that some settings give, be they complete or not. */
  public static Architecture of(Settings settings) {
    List<Integer> hidden = settings.getOrOff(Setting.HIDDEN);
    return new Architecture(
        hidden,
        settings.is(Setting.ACTIVATION, Activation.GATED),
        !hidden.isEmpty()
            || settings.getOrOff(Setting.BINS) > 0
            || settings.getOrOff(Setting.GAIN_RATE) > 0
            || settings.is(Setting.OPTIMIZER, Optimizer.MUON));
  }

  public int layers() {
    return hidden.size() + 1;
  }

  /** A layer's scores, where the last has so many neurons. */
  public int columns(int layer, int neurons) {
    return layer == hidden.size() ? neurons : hidden.get(layer) * (gated && layer == 0 ? 2 : 1);
  }

  /** The inputs of a layer after the first, its bias's included. */
  public int rows(int layer) {
    return hidden.get(layer - 1) + 1;
  }
}
