package org.polytron;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/** Listeners that tests record a run with. */
public final class Listeners {
  private Listeners() {}

  /** Takes the state at every report of progress; false cancels. */
  public static TrainingListener ofStates(Predicate<TrainingState> keeper) {
    return new TrainingListener() {
      @Override
      public boolean onEpoch(Epoch epoch) {
        return true;
      }

      @Override
      public boolean onProgress(double done, Supplier<TrainingState> state) {
        return keeper.test(state.get());
      }
    };
  }

  /** Takes the flags that repeat the run. */
  public static TrainingListener ofPlan(Consumer<Map<String, String>> keeper) {
    return new TrainingListener() {
      @Override
      public boolean onEpoch(Epoch epoch) {
        return true;
      }

      @Override
      public void onPlan(Map<String, String> flags) {
        keeper.accept(flags);
      }
    };
  }
}
