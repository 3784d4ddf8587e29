package org.polytron.internal.fit;

import org.polytron.internal.predict.Design;
import org.polytron.internal.setting.Setting;

/**
 * All that one member needs, besides its data, to go on to the same bits.
 *
 * @param steps the steps that its schedule spans
 * @param step the steps taken
 * @param epochLoss the sum of the losses of the current epoch's rows so far
 */
public record MemberState(
    Design design, long steps, long step, double epochLoss, NamedArrays arrays) {
  /** Checks that the step lies within the schedule. */
  public MemberState {
    if (step < 0 || step > steps) {
      throw NamedArrays.misfit("step");
    }
  }

  /** The state before the first step, where a step is a batch. No batch is larger than the data. */
  public static MemberState first(Design design, long rows, NamedArrays arrays) {
    int batch = (int) Math.min(design.settings().get(Setting.BATCH), rows);
    return first(design.with(design.settings().with(Setting.BATCH, batch)), rows, batch, arrays);
  }

  /** The state before the first step of a run over so many rows. */
  public static MemberState first(Design design, long rows, int stepRows, NamedArrays arrays) {
    long steps = design.settings().get(Setting.EPOCHS) * Math.ceilDiv(rows, stepRows);
    return new MemberState(design, steps, 0, 0, arrays);
  }
}
