package org.polytron.internal.fit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Scorer;
import org.polytron.internal.setting.Setting;
import org.polytron.train.InvalidSettingException;

/**
 * One member in a {@link Fit}: its run, its rows and its best epoch. One thread at a time uses it.
 */
final class Trainee implements AutoCloseable {
  /** A mislabelled row costs no more than this when epochs or temperatures are compared. */
  static final float WORST_LOSS = 16;

  final Design design;

  /** Its own fold, or null. */
  final @Nullable EncodedData fold;

  /** The rows that decide when it stops: its fold, or else the validation data. */
  final @Nullable EncodedData judge;

  private final Model outline;
  private final Run run;
  private final EarlyStopping stopping;
  private final EncodedData source;
  private final @Nullable EncodedData validation;
  private final double[] classWeights;
  private final long perEpoch;

  /** Room to assess the member in, for each thread. */
  private final @Nullable Scorer[] scorers;

  /** The epoch that this member has finished ahead of others. */
  private @Nullable Judged waiting;

  private record Judged(Member member, Assessment assessment) {}

  Trainee(Model outline, MemberState state, Learner.Factory learners, RunData data, int threads) {
    this.outline = outline;
    this.design = state.design();
    this.scorers = new Scorer[threads];
    Encoding encoding = outline.encoding(design);
    Dataset given = data.validation();
    this.source = data.training(encoding, design);
    this.fold = data.fold(encoding, design);
    this.validation =
        given == null ? null : new EncodedData(given.withLabels(outline.labels()), encoding);
    this.judge = fold == null ? validation : fold;
    if (design.settings().get(Setting.PATIENCE) > 0 && judge == null) {
      throw new InvalidSettingException(
          "patience: stopping early needs validation data, a validation share or folds");
    }
    this.classWeights = state.arrays().vector(ClassTotals.WEIGHTS, outline.labels().size());
    this.stopping = new EarlyStopping(state);
    this.run = new Run(outline, state, learners, threads);
    this.perEpoch = run.stepsFor(source.data().rows());
    if (fold != null && stopping.awaitsScore()) {
      stopping.record(0, assess(member(1), fold, 1).weightedLoss(WORST_LOSS), member(1));
    }
  }

  /** Whether it takes part in the epoch after so many. */
  boolean trainsAfter(int epochs) {
    return epochs < design.settings().get(Setting.EPOCHS) && !stopping.endsAfter(epochs);
  }

  /**
   * Learns from about so many more rows of the epoch after {@code epochs}; true if that ends it. If
   * it has ended already, this validates it while the others go on.
   */
  boolean advance(int epochs, long rows) {
    long end = (epochs + 1) * perEpoch;
    if (run.step() >= end && judge != null) {
      judged(judge, epochs + 1);
    }
    run.advance(source, Math.min(run.stepsFor(rows), end - run.step()));
    return run.step() >= end || run.done() == 1;
  }

  /** Validates an epoch, and returns the scores to report: on the validation data, or the fold. */
  @Nullable Assessment endEpoch(int number) {
    if (judge == null) {
      return null;
    }
    Judged ended = judged(judge, number);
    Member member = ended.member();
    Assessment judged = ended.assessment();
    waiting = null;
    boolean byLoss = outline.rule().method().hasProbabilities() && judged.known() > 0;
    stopping.record(
        number,
        fold != null
            ? judged.weightedLoss(WORST_LOSS)
            : byLoss ? judged.meanLoss() : -judged.accuracy(),
        member);
    return fold != null && validation != null ? assess(member, validation, 1) : judged;
  }

  private Judged judged(EncodedData rows, int epoch) {
    if (waiting == null) {
      Member member = run.member(epoch);
      waiting = new Judged(member, assess(member, rows, 1));
    }
    return waiting;
  }

  Assessment assess(Member member, EncodedData rows, double temperature) {
    return Assessment.of(
        outline.keeping(List.of(member)), rows, classWeights, (float) (1 / temperature), scorers);
  }

  /** The mean loss of the rows in the epoch that has just ended. */
  double epochLoss() {
    return run.epochLoss() / source.data().rows();
  }

  /** Whether no epoch has done better than the weights that it was given. */
  boolean keepsItsStart() {
    return stopping.keepsItsStart();
  }

  double done() {
    return run.done();
  }

  /** The member after its best epoch, or as it stands in this one. */
  Member member(int epoch) {
    return stopping.best().isEmpty() ? run.member(epoch) : new Member(design, stopping.best());
  }

  MemberState state() {
    MemberState state = run.state();
    stopping.save(state.arrays());
    return state;
  }

  @Override
  public void close() {
    run.close();
  }
}
