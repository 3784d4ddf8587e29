package org.polytron.internal.fit;

import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Schedule;

/** The learning rate of each step, by a member's {@link Schedule}. */
public final class Rates {
  private static final double WARM_UP = 0.05;

  private final Settings settings;
  private final long steps;
  private final boolean linear;
  private double epochRate;

  public Rates(MemberState state) {
    this.settings = state.design().settings();
    this.steps = state.steps();
    this.linear = settings.is(Setting.SCHEDULE, Schedule.LINEAR);
  }

  /** Says which epoch the next steps belong to. */
  public void begin(long epoch) {
    double decay = linear ? 1 : settings.get(Setting.RATE_DECAY);
    epochRate =
        settings.get(Setting.RATE) * (decay == 1 ? 1 : StrictMath.pow(decay, (double) epoch));
  }

  public double at(long step) {
    if (!linear) {
      return epochRate;
    }
    double done = (step + 0.5) / steps;
    return epochRate * Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
  }
}
