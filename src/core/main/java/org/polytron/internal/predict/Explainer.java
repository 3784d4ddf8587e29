package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;
import org.polytron.model.Explanation;
import org.polytron.train.InvalidSettingException;

/** Gives reasons for the rows that a {@link Scorer} has scored. Threads may share one. */
public final class Explainer {
  private final FeatureGroups groups;
  private final List<String> labels;
  private final List<MemberSlopes> members = new ArrayList<>();

  Explainer(Model model, FeatureGroups groups) {
    if (!model.rule().method().hasProbabilities()) {
      throw new InvalidSettingException(
          "a model of the method "
              + Setting.spell(model.rule().method())
              + " has no probabilities to explain; train with the method cce");
    }
    this.groups = groups;
    this.labels = model.labels();
    for (Member member : model.members()) {
      members.add(new MemberSlopes(member, model.encoding(member.design()), groups::columnOf));
    }
  }

  /** Each row's predicted label, with up to k reasons. */
  public Explanation[] explain(Scorer batch, int k) {
    if (k < 1) {
      throw new InvalidSettingException("k: expected 1 or more, found " + k);
    }
    int[] classes = new int[batch.size()];
    float[] probabilities = new float[classes.length];
    float[] scores = new float[labels.size()];
    for (int row = 0; row < classes.length; row++) {
      classes[row] = batch.classScores(row, scores);
      probabilities[row] = scores[classes[row]];
    }
    Explanation[] explanations = new Explanation[classes.length];
    effects(
        batch,
        classes,
        (effects, row) ->
            explanations[row] =
                new Explanation(
                    labels.get(classes[row]), probabilities[row], effects.strongest(k)));
    return explanations;
  }

  /**
   * Hands over each row's effects on a class of its own: the members', weighted by their shares.
   */
  public void effects(Scorer batch, int[] classes, ObjIntConsumer<Effects> visitor) {
    Matrix[] slopes = new Matrix[members.size()];
    Arrays.setAll(slopes, m -> members.get(m).slopes(batch.parts[m], classes));
    for (int row = 0; row < classes.length; row++) {
      Effects effects = new Effects(groups);
      for (int m = 0; m < slopes.length; m++) {
        members.get(m).addEffects(batch.parts[m].batch().encoded(), slopes[m], row, effects);
      }
      visitor.accept(effects, row);
    }
  }
}
