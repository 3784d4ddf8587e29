package org.polytron.train;

import java.util.Arrays;
import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/**
 * Trains Conaway and Kurtz's divergent autoassociator: each class learns to reconstruct its own
 * rows, and a row gets the class that reconstructs it best. The layer has features x features
 * weights a class. The same data and settings give the same weights on any number of threads.
 */
public final class AamseTrainer implements Trainer {
  private final Job job;

  private AamseTrainer(Job job) {
    this.job = job;
  }

  public static Builder builder() {
    return new Builder(Method.AAMSE);
  }

  /** The same for DIVA, in which the classes reconstruct from a hidden layer that they share. */
  public static Builder diva() {
    return new Builder(Method.DIVA);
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

    private Builder(Method method) {
      super(method);
    }

    /** For {@link #diva}: the widths of the hidden layers. */
    public Builder hidden(int... widths) {
      return with(Setting.HIDDEN, Arrays.stream(widths).boxed().toList());
    }

    /** The weights start within this of zero. */
    public Builder initScale(double scale) {
      return with(Setting.INIT_SCALE, scale);
    }

    /** The rows in one step, in which each class takes the mean update of its own rows. */
    public Builder batch(int rows) {
      return with(Setting.BATCH, rows);
    }

    /** The rate is multiplied by this after each epoch. */
    public Builder rateDecay(double factor) {
      return with(Setting.RATE_DECAY, factor);
    }

    public Builder outputs(Outputs outputs) {
      return with(Setting.OUTPUTS, outputs);
    }

    public Builder selfConnections(SelfConnections connections) {
      return with(Setting.SELF_CONNECTIONS, connections);
    }

    @Override
    public AamseTrainer build() {
      return new AamseTrainer(job(null));
    }
  }
}
