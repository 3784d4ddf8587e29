package org.polytron.internal.fit;

import java.util.List;
import java.util.function.LongUnaryOperator;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;
import org.polytron.train.DivergenceException;

/**
 * One member's training, a stretch of steps at a time. {@link Fit}, online learning and a cluster
 * schedule it. One thread at a time may use it.
 */
public final class Run implements AutoCloseable {
  private final Model outline;
  private final Design design;
  private final long steps;
  private final Learner learner;
  private final RunningMean mean;
  private final Learner.Position position = new Learner.Position();

  public Run(Model outline, MemberState state, Learner.Factory factory, int threads) {
    this.outline = outline;
    this.design = state.design();
    this.steps = state.steps();
    this.mean = new RunningMean(state);
    this.learner = factory.create(outline, state, threads);
    position.step = state.step();
    position.loss = state.epochLoss();
  }

  /** Data as this member's batches come from it, with its classes in the model's order. */
  public EncodedData source(Dataset data) {
    outline.encoder().schema().checkAccepts(data.schema());
    return new EncodedData(ClassTotals.align(data, outline.labels()), outline.encoding(design));
  }

  /**
   * Takes more steps, up to the schedule's last. They go through the data epoch by epoch, each in
   * its own shuffled order, from where a run that had this data from the start would be.
   */
  public void advance(EncodedData source, long count) {
    long rows = source.data().rows();
    long perEpoch = stepsFor(rows);
    long end = position.step + Math.min(count, steps - position.step);
    while (position.step < end) {
      long epoch = position.step / perEpoch;
      long first = position.step % perEpoch;
      long due = mean.due(first, perEpoch);
      long last = Math.min(due, first + end - position.step);
      position.loss = first == 0 ? 0 : position.loss;
      Permutation order = new Permutation(rows, Randomness.SHUFFLE.seed(design.seed(), epoch));
      learn(
          source,
          order,
          first * learner.stepRows(),
          Math.min(rows, last * learner.stepRows()),
          epoch);
      if (last == due) {
        mean.sample(learner);
      }
    }
  }

  /** Learns from positions [from, to) of an order. */
  public void learn(EncodedData source, LongUnaryOperator order, long from, long to, long epoch) {
    Team.checkInterrupt();
    learner.learn(source, order, from, to, epoch, position);
    if (!Double.isFinite(position.loss)) {
      throw new DivergenceException((int) epoch + 1, design.settings().get(Setting.RATE));
    }
  }

  /** The steps that cover this many rows. */
  public long stepsFor(long rows) {
    return Math.ceilDiv(rows, learner.stepRows());
  }

  long step() {
    return position.step;
  }

  double done() {
    return (double) position.step / steps;
  }

  double epochLoss() {
    return position.loss;
  }

  /** A copy of the run as it stands. */
  public MemberState state() {
    return new MemberState(
        design, steps, position.step, position.loss, mean.save(learner.arrays()));
  }

  /** The member as it stands, in the given epoch. */
  public Member member(int epoch) {
    List<Matrix> averaged = mean.layers();
    List<Matrix> layers = averaged.isEmpty() ? learner.layers() : averaged;
    for (Matrix layer : layers) {
      if (!layer.isFinite()) {
        throw new DivergenceException(epoch, design.settings().get(Setting.RATE));
      }
    }
    return new Member(design, layers);
  }

  @Override
  public void close() {
    learner.close();
  }
}
