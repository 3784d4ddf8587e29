package org.polytron.internal.fit;

import java.util.List;
import org.polytron.internal.predict.Member;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;

/** Keeps a member's best epoch, and says when patience has run out. */
public final class EarlyStopping {
  /**
   * In a state: the best epoch's number and its score, and then its layers under this and a number.
   */
  public static final String BEST = "best";

  private final int patience;
  private List<Matrix> layers;
  private double epoch;
  private double lowest = Double.POSITIVE_INFINITY;

  EarlyStopping(MemberState state) {
    this.patience = state.design().settings().get(Setting.PATIENCE);
    if (state.arrays().has(BEST)) {
      epoch = state.arrays().vector(BEST, 2)[0];
      lowest = state.arrays().vector(BEST, 2)[1];
    }
    layers = state.arrays().series(BEST);
  }

  /** Records an epoch's score, of which lower is better. */
  void record(int number, double score, Member member) {
    if (patience > 0 && score < lowest) {
      epoch = number;
      lowest = score;
      layers = member.layers();
    }
  }

  /** Whether layers were given as the ones to beat, and have no score yet. */
  boolean awaitsScore() {
    return !layers.isEmpty() && lowest == Double.POSITIVE_INFINITY;
  }

  boolean keepsItsStart() {
    return epoch == 0 && !layers.isEmpty();
  }

  boolean endsAfter(int epochs) {
    return patience > 0 && epochs - epoch >= patience;
  }

  /** The layers of the best epoch; empty if none is kept. */
  List<Matrix> best() {
    return layers;
  }

  void save(NamedArrays arrays) {
    arrays.put(BEST, epoch, lowest).putSeries(BEST, layers);
  }
}
