package org.polytron.internal.predict;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.kernel.Inputs;

/**
 * Finds the classes that several members predict together. A row is done as soon as its leading
 * class is further ahead than the share of the members that are left. It belongs to one thread.
 */
final class Vote {
  /** Far more than the rounding of a sum of probabilities. */
  private static final float MARGIN = 1e-4f;

  /** Each row's class; -1 if its scores are not finite. */
  final int[] classes;

  /** The rows that are not done, ascending. */
  private final int[] open;

  private final float[][] sums;
  private final float[] probabilities;

  /** For each encoding, room for the inputs of the open rows. */
  private final @Nullable Inputs[] picked;

  Vote(Model model, int capacity) {
    this.classes = new int[capacity];
    this.open = new int[capacity];
    this.sums = new float[capacity][model.labels().size()];
    this.probabilities = new float[model.labels().size()];
    this.picked = new Inputs[model.encoder().encodings().size()];
  }

  /** Sets the classes of so many rows of the parts' batches. */
  void hold(Model model, Scorer.Part[] parts, int rows) {
    double left = 0;
    for (Scorer.Part part : parts) {
      left += part.share();
    }
    for (int row = 0; row < rows; row++) {
      open[row] = row;
      Arrays.fill(sums[row], 0f);
    }
    for (int m = 0, count = rows; count > 0; m++) {
      Scorer.Part part = parts[m];
      Member member = model.members().get(m);
      Inputs x = count == rows ? part.batch().encoded() : pick(model, member, part, count);
      part.forward().run(x, member.layers(), count);
      left -= part.share();
      count = add(part, count, m == parts.length - 1 ? -1 : (float) left + MARGIN);
    }
  }

  private Inputs pick(Model model, Member member, Scorer.Part part, int count) {
    int encoding = member.design().encoding();
    Inputs x = picked[encoding];
    x = x != null ? x : new Batch(model.encoder().encodings().get(encoding), open.length).encoded();
    picked[encoding] = x;
    x.setRows(part.batch().encoded(), open, count);
    return x;
  }

  /** Adds a member's probabilities, and returns the number of rows that stay open. */
  private int add(Scorer.Part part, int count, float enoughLead) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = open[i];
      boolean finite = part.softmax().probabilities(part.forward().result(), i, probabilities) >= 0;
      part.addShare(probabilities, sums[row]);
      classes[row] = !finite ? -1 : enoughLead < 0.5f + MARGIN ? leader(sums[row], enoughLead) : -1;
      open[kept] = row;
      kept += finite && classes[row] < 0 ? 1 : 0;
    }
    return kept;
  }

  /** The first class with the highest sum, if it leads by more than this; else -1. */
  private static int leader(float[] sums, float enoughLead) {
    int best = 0;
    float second = 0;
    for (int k = 1; k < sums.length; k++) {
      second = sums[k] > sums[best] ? sums[best] : sums[k] > second ? sums[k] : second;
      best = sums[k] > sums[best] ? k : best;
    }
    return sums[best] - second > enoughLead ? best : -1;
  }
}
