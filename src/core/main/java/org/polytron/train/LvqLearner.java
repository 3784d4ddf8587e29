package org.polytron.train;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ModelParts;

/** LVQ's two phases. A row's loss is 1 if the nearest prototype has another class, else 0. */
final class LvqLearner implements BaselineLearner {
  private static final double OLVQ1_RATE = 0.3;

  /** A k-means centre is already a mean of many rows, which a high rate would throw away. */
  private static final double OLVQ1_RATE_OF_CENTRES = 0.01;

  private static final long OLVQ1_STEPS_PER_PROTOTYPE = 40;

  /** However heavy a row, a prototype goes at most this share of the way to it. */
  private static final double LONGEST_STEP = 0.9;

  /** LVQ3's window of width 0.3, as a ratio of the two distances. */
  private static final double WINDOW = 0.7 / 1.3;

  /** The share of the rate by which LVQ3 moves two prototypes that are both right. */
  private static final double EPSILON = 0.1;

  private static final int FETCH_ROWS = 32;

  private final ScaledData source;
  private final Settings settings;
  private final NeuronLayout layout;
  private final List<Float> classWeights;
  private final Prototypes prototypes;
  private final Batch batch;
  private final double[] ownRates;
  private final double olvq1Rate;
  private final double rate;
  private final boolean lvq3;
  private final long steps;
  private final long olvq1Steps;

  LvqLearner(ScaledData source, Settings settings, NeuronLayout layout, List<Float> classWeights) {
    this.source = source;
    this.settings = settings;
    this.layout = layout;
    this.classWeights = classWeights;
    this.prototypes = new Prototypes(source.scaling().features(), layout);
    this.batch = new Batch(source.scaling(), FETCH_ROWS);
    this.ownRates = new double[layout.neurons()];
    boolean centres = settings.is(Setting.INIT, Init.KMEANS);
    this.olvq1Rate = centres ? OLVQ1_RATE_OF_CENTRES : OLVQ1_RATE;
    Arrays.fill(ownRates, olvq1Rate);
    this.rate = settings.number(Setting.RATE);
    this.lvq3 = settings.is(Setting.FINE_TUNING, FineTuning.LVQ3);
    this.steps = settings.count(Setting.EPOCHS) * source.data().rows();
    this.olvq1Steps = Math.min(steps, OLVQ1_STEPS_PER_PROTOTYPE * layout.neurons());
    placeAtRows();
    if (centres) {
      // With a sharpness of the row length squared the weights are the centres, and with so long
      // a row their jitter is nil.
      prototypes.moveTo(
          StartingWeights.kMeans(
              source, layout, 0x1p100f, 0x1p50f, Randomness.START.seed(settings.seed())));
    }
  }

  /** Starts each prototype at a random row of its class that has a weight. */
  private void placeAtRows() {
    Dataset data = source.data();
    Permutation order = new Permutation(data.rows(), Randomness.START.seed(settings.seed()));
    int[] placed = new int[layout.classes()];
    int open = layout.neurons();
    for (long i = 0; i < data.rows() && open > 0; i++) {
      long row = order.applyAsLong(i);
      int k = data.classOf(row);
      if (placed[k] < layout.count(k) && data.weightOf(row) * classWeights.get(k) > 0) {
        source.load(batch, row, 1);
        prototypes.place(layout.first(k) + placed[k]++, batch.inputs(), 0);
        open--;
      }
    }
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public int windowRows() {
    return 64 * FETCH_ROWS;
  }

  @Override
  public double learn(LongUnaryOperator order, long from, long to, int epoch, Team team) {
    long step = epoch * source.data().rows() + from;
    double errors = 0;
    for (long first = from; first < to; first += FETCH_ROWS) {
      source.load(batch, order, first, (int) Math.min(FETCH_ROWS, to - first));
      for (int row = 0; row < batch.size(); row++) {
        errors += learn(row, step++);
      }
    }
    return errors;
  }

  private double learn(int row, long step) {
    int k = batch.classes()[row];
    double weight = batch.weights()[row] * classWeights.get(k);
    if (weight == 0) {
      return 0;
    }
    int nearest = prototypes.nearest(batch.inputs(), row);
    if (nearest < 0) {
      return Double.NaN;
    }
    boolean right = layout.classOf(nearest) == k;
    double sign = right ? 1 : -1;
    if (step < olvq1Steps) {
      double share = sign * Math.min(ownRates[nearest] * weight, LONGEST_STEP);
      prototypes.move(nearest, batch.inputs(), row, share);
      ownRates[nearest] = Math.min(olvq1Rate, ownRates[nearest] / (1 + share));
    } else {
      double share = Math.min(weight * rate * (steps - step) / (steps - olvq1Steps), LONGEST_STEP);
      if (lvq3) {
        moveTwo(row, nearest, sign, share);
      } else {
        prototypes.move(nearest, batch.inputs(), row, sign * share);
      }
    }
    return right ? 0 : 1;
  }

  private void moveTwo(int row, int nearest, double sign, double share) {
    Inputs x = batch.inputs();
    int next = prototypes.nextNearest(nearest, row);
    boolean nextRight = next >= 0 && layout.classOf(next) == batch.classes()[row];
    if (sign > 0 && nextRight) {
      prototypes.move(nearest, x, row, EPSILON * share);
      prototypes.move(next, x, row, EPSILON * share);
    } else if (next >= 0
        && (sign > 0 || nextRight)
        && prototypes.distanceRatio(nearest, next, x, row) > WINDOW) {
      prototypes.move(nearest, x, row, sign * share);
      prototypes.move(next, x, row, -sign * share);
    }
  }

  @Override
  public Classifier model(Map<String, String> provenance, int epoch) {
    Matrix layer = prototypes.layer();
    if (!layer.isFinite()) {
      throw new DivergenceException(epoch, rate);
    }
    Dataset data = source.data();
    return Classifier.of(
        new ModelParts(
            Method.LVQ,
            data.labels(),
            data.schema(),
            source.scaling(),
            layout,
            layer,
            null,
            provenance));
  }
}
