package org.polytron.train;

import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/**
 * Trains prototypes by Kohonen's learning vector quantisation, with LVQ-PAK's constants: OLVQ1 for
 * 40 steps a prototype, then LVQ1 or LVQ3 with a rate that falls in a line to zero. Each step needs
 * the one before, so training takes one thread.
 */
public final class LvqTrainer implements Trainer {
  private final Job job;

  private LvqTrainer(Job job) {
    this.job = job;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The settings that were given, by the names that {@link Builder#set} takes. */
  public Map<String, String> flags() {
    return job.given().flags();
  }

  @Override
  public Classifier fit(Dataset data) {
    return job.fit(data);
  }

  /** Finishes a run as if it had never stopped. The data, validation included, must be the same. */
  public Classifier resume(TrainingState state, Dataset data) {
    return job.resume(RunState.of(state), data);
  }

  /** Collects settings. */
  public static final class Builder extends Trainer.Builder<Builder> {

    private Builder() {
      super(Method.LVQ);
    }

    /** Prototypes a class. No class gets more than it has rows. */
    public Builder neuronsPerClass(int prototypes) {
      return with(Setting.NEURONS, PerClass.of(prototypes));
    }

    /** Prototypes by label. A class that is not named gets six. */
    public Builder neuronsPerClass(Map<String, Integer> prototypes) {
      return with(Setting.NEURONS, PerClass.of(prototypes));
    }

    /** Starts the prototypes at rows drawn uniformly, or at k-means centres. */
    public Builder init(Init init) {
      return with(Setting.INIT, init);
    }

    public Builder fineTuning(FineTuning rule) {
      return with(Setting.FINE_TUNING, rule);
    }

    @Override
    public LvqTrainer build() {
      return new LvqTrainer(job(null));
    }
  }
}
