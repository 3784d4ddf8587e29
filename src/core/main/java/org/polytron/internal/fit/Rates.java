package org.polytron.internal.fit;

import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Adam;
import org.polytron.train.Schedule;

/** The learning rate of each step, by a member's {@link Schedule}. */
public final class Rates {
  public static final Adam ADAM = new Adam(0.9f, 0.99f, 1e-8f);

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
        settings.get(Setting.RATE)
            * settings.getOrOff(Setting.RATE_FACTOR)
            * (decay == 1 ? 1 : StrictMath.pow(decay, (double) epoch));
  }

  /** The size of Adam's step at a rate, with both bias corrections, after so many steps. */
  public static double adamStep(double rate, long taken) {
    double steps = taken + 1.0;
    return rate
        * Math.sqrt(1 - StrictMath.pow(ADAM.beta2(), steps))
        / (1 - StrictMath.pow(ADAM.beta1(), steps));
  }

  public double at(long step) {
    if (!linear) {
      return epochRate;
    }
    double done = (step + 0.5) / steps;
    return epochRate * Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
  }
}
