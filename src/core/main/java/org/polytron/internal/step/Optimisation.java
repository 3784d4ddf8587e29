package org.polytron.internal.step;

import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Optimizer;

/**
 * How gradients move a member's weights.
 *
 * @param biasRate a factor on the steps of the biases
 * @param gainRate the same for the gains; 0 learns none
 * @param skip rows with a lower loss take no part in an update
 */
record Optimisation(
    Optimizer optimizer,
    int batch,
    Rates rates,
    double weightDecay,
    double biasRate,
    double gainRate,
    float skip) {
  static Optimisation of(MemberState state) {
    Settings settings = state.design().settings();
    return new Optimisation(
        settings.get(Setting.OPTIMIZER),
        settings.get(Setting.BATCH),
        Rates.of(state),
        settings.get(Setting.WEIGHT_DECAY),
        settings.getOrOff(Setting.BIAS_RATE),
        settings.getOrOff(Setting.GAIN_RATE),
        settings.getOrOff(Setting.SKIP).floatValue());
  }

  /** Whether the optimiser keeps a mean of each weight's gradient, and of its square. */
  boolean hasMoments() {
    return optimizer == Optimizer.ADAM || optimizer == Optimizer.MUON;
  }
}
