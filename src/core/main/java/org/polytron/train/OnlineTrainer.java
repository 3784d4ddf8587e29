package org.polytron.train;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.model.ProbabilisticClassifier;

/**
 * Learns from batches as they come, each of which may hold any of the classes. {@link
 * CceTrainer#online} makes one. One thread at a time may use it.
 */
public final class OnlineTrainer implements AutoCloseable {
  private final Function<Dataset, RunState> starter;
  private final int threads;
  private final List<Run> runs = new ArrayList<>();
  private @Nullable RunState start;
  private long batches;

  OnlineTrainer(Function<Dataset, RunState> starter, int threads) {
    this.starter = starter;
    this.threads = threads;
  }

  /**
   * Fixes the scaling and the starting weights from a sample, and takes no step. Otherwise the
   * first batch fixes them, and should then be large enough to show every feature's range.
   */
  public OnlineTrainer scaleBy(Dataset sample) {
    if (start != null) {
      throw new IllegalStateException("the scaling is already fixed");
    }
    start = starter.apply(sample);
    for (MemberState member : start.members()) {
      runs.add(new Run(start.outline(), member, Job::learner, threads));
    }
    return this;
  }

  /** Takes one pass over the rows, in their order and at a constant rate. */
  public OnlineTrainer partialFit(Dataset batch) {
    if (start == null) {
      scaleBy(batch);
    }
    for (Run run : runs) {
      run.learn(run.source(batch), LongUnaryOperator.identity(), 0, batch.rows(), batches);
    }
    batches++;
    return this;
  }

  /** The model as it stands, which later batches do not change. */
  public ProbabilisticClassifier model() {
    if (start == null) {
      throw new IllegalStateException("there is no model before the first batch or sample");
    }
    return (ProbabilisticClassifier)
        start.model(runs.stream().map(run -> run.member(1)).toList()).classifier();
  }

  /** Lets any helper threads end. */
  @Override
  public void close() {
    runs.forEach(Run::close);
  }
}
