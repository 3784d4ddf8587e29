package org.polytron.spark;

import java.util.List;
import java.util.function.Supplier;
import org.polytron.data.Dataset;
import org.polytron.internal.fit.EarlyStopping;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.train.Epoch;
import org.polytron.train.Recipe;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/**
 * A whole fit of the sample on the driver. It shows which candidates to train, how to blend them,
 * and how soon they overfit.
 */
final class Rehearsal implements TrainingListener {
  private List<Member> members = List.of();
  private List<MemberState> ends = List.of();

  private Rehearsal() {}

  /** One that shows nothing. */
  static Rehearsal none() {
    return new Rehearsal();
  }

  /** The paper's recipe has nothing to choose, so its rehearsal is empty. */
  static Rehearsal of(Job job, Dataset sample) {
    Rehearsal rehearsal = new Rehearsal();
    if (!job.given().is(Setting.RECIPE, Recipe.PAPER)) {
      rehearsal.members =
          Model.of(new Job(job.method(), job.given(), job.threads(), rehearsal).fit(sample))
              .members();
    }
    return rehearsal;
  }

  @Override
  public boolean onEpoch(Epoch epoch) {
    return true;
  }

  @Override
  public boolean onProgress(double done, Supplier<TrainingState> state) {
    ends = done == 1 ? RunState.of(state.get()).members() : ends;
    return true;
  }

  /** The members that were kept. */
  List<Member> members() {
    return members;
  }

  /**
   * How far through their epochs a candidate's members did best on their folds; 1 if they kept
   * their last.
   */
  double usefulShare(String candidate) {
    return ends.stream()
        .filter(end -> end.design().candidate().equals(candidate))
        .mapToDouble(end -> {
          double best = end.arrays().vector(EarlyStopping.BEST, 2)[0];
          return best == 0 ? 1 : best / end.design().settings().get(Setting.EPOCHS);
        })
        .average()
        .orElse(1);
  }
}
