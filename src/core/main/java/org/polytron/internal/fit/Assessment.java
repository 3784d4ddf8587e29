package org.polytron.internal.fit;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Scorer;

/**
 * How one member does on some rows. A row whose label it does not know counts as an error, and has
 * no loss.
 *
 * @param losses each row's; all 0 for a method with no probabilities
 * @param weights each row's, times its class's; 0 if the label is unknown
 */
record Assessment(float[] losses, float[] weights, int correct, int known) {
  /** With a lower loss, a row's class has more than half of the probability. */
  private static final float SURELY_RIGHT = 0.69f;

  /** For a model of one member, whose scores are multiplied by a sharpness. */
  static Assessment of(
      Model model,
      EncodedData rows,
      double[] classWeights,
      float sharpness,
      @Nullable Scorer[] scorers) {
    float[] losses = new float[Math.toIntExact(rows.data().rows())];
    float[] weights = new float[losses.length];
    AtomicInteger correct = new AtomicInteger();
    AtomicInteger known = new AtomicInteger();
    boolean probabilities = model.rule().method().hasProbabilities();
    Scorer.scan(
        model,
        List.of(rows),
        Scorer.Wanted.SCORES,
        scorers,
        scorer -> {
          int[] classes = new int[scorer.size()];
          float[] own = new float[scorer.size()];
          for (int row = 0; row < classes.length; row++) {
            classes[row] = Math.min(scorer.actualClass(row), classWeights.length - 1);
          }
          if (probabilities) {
            scorer.losses(sharpness, classes, own);
          }
          int right = 0;
          int knows = 0;
          for (int row = 0, i = (int) scorer.firstRow(); row < classes.length; row++, i++) {
            if (scorer.actualClass(row) == classes[row]) {
              losses[i] = own[row];
              weights[i] = scorer.weight(row) * (float) classWeights[classes[row]];
              knows++;
              right +=
                  (probabilities && own[row] < SURELY_RIGHT)
                          || scorer.predictedClass(row) == classes[row]
                      ? 1
                      : 0;
            }
          }
          correct.addAndGet(right);
          known.addAndGet(knows);
        });
    return new Assessment(losses, weights, correct.get(), known.get());
  }

  double accuracy() {
    return (double) correct / losses.length;
  }

  /** Every row counts once. NaN if no label is known. */
  double meanLoss() {
    double total = 0;
    for (float loss : losses) {
      total += loss;
    }
    return total / known;
  }

  /** The total of the losses as training weighs them, each of which counts up to a bound. */
  double weightedLoss(float most) {
    double total = 0;
    for (int row = 0; row < losses.length; row++) {
      total += weights[row] * Math.min(losses[row], most);
    }
    return total;
  }
}
