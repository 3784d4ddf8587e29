package org.polytron.internal.predict;

import org.jspecify.annotations.Nullable;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;

/**
 * A model's decision rule: how a member's scores become a class.
 *
 * @param logistic the range of an AAMSE with logistic outputs; null for any other model
 */
public record Rule(Method method, @Nullable LogisticRange logistic) {
  /** A logistic output's target is (x - low) / (high - low), for a scaled feature x. */
  public record LogisticRange(float low, float high) {
    /** Checks that the range is finite and not empty. */
    public LogisticRange {
      Model.require(
          low < high && Float.isFinite(high - low), "the logistic range is empty or not finite");
    }

    /** Turns the scaled features in a range of an array into their targets. */
    public void toTargets(float[] values, int from, int to) {
      for (int at = from; at < to; at++) {
        values[at] = (values[at] - low) / (high - low);
      }
    }
  }

  /** Checks that only AAMSE has a range. */
  public Rule {
    Model.require(logistic == null || method == Method.AAMSE, "only AAMSE has logistic outputs");
  }

  public Rule(Method method) {
    this(method, null);
  }

  Decider decider(NeuronLayout layout) {
    return switch (method) {
      case CCE, CE -> new MostProbable(layout);
      case AAMSE, DIVA -> new LeastError(layout, logistic);
      case LVQ -> new NearestPrototype(layout);
    };
  }
}
