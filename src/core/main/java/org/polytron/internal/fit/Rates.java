package org.polytron.internal.fit;

import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Adam;
import org.polytron.train.Schedule;

/**
 * The learning rate of each step, by a member's {@link Schedule}.
 *
 * @param given the first or the peak rate
 * @param decay the factor after each epoch, unless the schedule is linear
 * @param steps the steps that the schedule spans
 */
public record Rates(double given, boolean linear, double decay, long steps) {
  public static final Adam ADAM = new Adam(0.9f, 0.99f, 1e-8f);
  private static final double WARM_UP = 0.05;

  public static Rates of(MemberState state) {
    Settings settings = state.design().settings();
    boolean linear = settings.is(Setting.SCHEDULE, Schedule.LINEAR);
    return new Rates(
        settings.get(Setting.RATE) * settings.getOrOff(Setting.RATE_FACTOR),
        linear,
        linear ? 1 : settings.get(Setting.RATE_DECAY),
        state.steps());
  }

  /** The size of Adam's step at a rate, with both bias corrections, after so many steps. */
  public static double adamStep(double rate, long taken) {
    double steps = taken + 1.0;
    return rate
        * Math.sqrt(1 - StrictMath.pow(ADAM.beta2(), steps))
        / (1 - StrictMath.pow(ADAM.beta1(), steps));
  }

  /** The rate throughout an epoch, before any {@link #share}. */
  public double of(long epoch) {
    return given * (decay == 1 ? 1 : StrictMath.pow(decay, (double) epoch));
  }

  /** The share of its epoch's rate that a step takes. */
  public double share(long step) {
    if (!linear) {
      return 1;
    }
    double done = (step + 0.5) / steps;
    return Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP));
  }
}
