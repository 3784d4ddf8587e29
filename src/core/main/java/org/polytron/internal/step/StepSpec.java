package org.polytron.internal.step;

import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.NeuronLayout;

/**
 * All that a {@link Step} needs besides its arrays, taken once from a member's settings.
 *
 * @param reconstructs whether the loss is DIVA's
 * @param temperature what the last layer is divided by in the model
 */
record StepSpec(
    Architecture architecture,
    Optimisation optimisation,
    Noise noise,
    Encoding encoding,
    NeuronLayout layout,
    boolean reconstructs,
    double temperature,
    long seed) {
  /**
   * The deviation of the noise on the inputs, and the shares of the inputs and of the hidden
   * outputs that a step drops.
   */
  record Noise(double deviation, double dropout, double hiddenDropout) {}

  static StepSpec of(Model outline, MemberState state) {
    Design design = state.design();
    Settings settings = design.settings();
    return new StepSpec(
        Architecture.of(settings),
        Optimisation.of(state),
        new Noise(
            settings.getOrOff(Setting.NOISE),
            settings.getOrOff(Setting.DROPOUT),
            settings.get(Setting.HIDDEN_DROPOUT)),
        outline.encoding(design),
        design.layout(),
        outline.rule().method().reconstructs(),
        settings.getOrOff(Setting.TEMPERATURE),
        design.seed());
  }

  /** A layer's scores. */
  int columns(int layer) {
    return architecture.columns(layer, layout.neurons());
  }

  /**
   * The groups into which a step's rows are cut. Each has its own gradient for the first layer.
   * Where that is smaller than the rows' deltas, two groups send less from one processor's cache to
   * another's.
   */
  int groups() {
    return architecture.ramped()
            && Learner.isLarge(optimisation.batch())
            && optimisation.batch() >= 2L * encoding.inputs()
        ? 2
        : 1;
  }

  /** The most rows in a group. */
  int groupRows() {
    return Math.ceilDiv(optimisation.batch(), groups());
  }
}
