package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Member;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluator;
import org.polytron.train.Epoch;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/** The epoch loop of every method: progress, validation, early stopping, states and cancelling. */
public final class Fit {
  /** The listener hears of progress about this often. */
  private static final long REPORT_NANOS = 20_000_000;

  private final RunState start;
  private final Run run;
  private final EarlyStopping stopping;
  private final ScaledData source;
  private final @Nullable Dataset validation;
  private final TrainingListener listener;
  private final int threads;
  private final List<Epoch> history;
  private long stretch = 1;
  private long epochNanos;

  public Fit(
      RunState start,
      Learner.Factory learners,
      Holdout data,
      TrainingListener listener,
      int threads) {
    MemberState member = start.members().get(0);
    if (member.design().settings().get(Setting.PATIENCE) > 0 && data.validation() == null) {
      throw new InvalidSettingException(
          "patience: stopping early needs validation data or a validation share");
    }
    this.start = start;
    this.run = new Run(start.outline(), member, learners, threads);
    this.stopping = new EarlyStopping(member);
    this.source = run.source(data.training());
    this.validation = data.validation();
    this.listener = listener;
    this.threads = threads;
    this.history = new ArrayList<>(start.history());
  }

  public Classifier toEnd() {
    try (run) {
      listener.onPlan(start.plan().flags());
      boolean goOn = true;
      while (goOn && run.done() < 1 && !stopping.endsAfter(history.size())) {
        goOn = takeStretch();
      }
      Member last = run.member(Math.max(1, history.size()));
      Member kept =
          stopping.best().isEmpty() ? last : new Member(last.design(), stopping.best(), 1);
      return start.model(List.of(kept)).classifier();
    }
  }

  /** The clock decides where stretches end, which changes no weight. */
  private boolean takeStretch() {
    long perEpoch = run.stepsFor(source.data().rows());
    long began = System.nanoTime();
    run.advance(source, Math.min(stretch, perEpoch - run.step() % perEpoch));
    long elapsed = System.nanoTime() - began;
    epochNanos += elapsed;
    stretch = Maths.clamp(elapsed < REPORT_NANOS ? 2 * stretch : stretch / 2, 1, perEpoch);
    boolean goOn = run.step() % perEpoch != 0 || listener.onEpoch(endEpoch());
    return listener.onProgress(run.done(), this::state) && goOn;
  }

  private TrainingState state() {
    MemberState member = run.state();
    stopping.save(member.arrays());
    return start.with(List.of(member), history);
  }

  private Epoch endEpoch() {
    int number = history.size() + 1;
    OptionalDouble loss = OptionalDouble.empty();
    OptionalDouble accuracy = OptionalDouble.empty();
    if (validation != null) {
      Member member = run.member(number);
      Classifier model = start.outline().with(List.of(member)).classifier();
      Evaluation result = new Evaluator(model, threads).add(validation).result();
      loss = result.logLoss();
      accuracy = OptionalDouble.of(result.accuracy());
      stopping.record(number, loss.orElse(-result.accuracy()), member);
    }
    Epoch epoch =
        new Epoch(number, run.epochLoss() / source.data().rows(), epochNanos / 1e6, loss, accuracy);
    history.add(epoch);
    epochNanos = 0;
    return epoch;
  }
}
