package org.polytron.internal.lvq;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.train.FineTuning;
import org.polytron.train.Init;

/** LVQ's two phases. A row's loss is 1 if the nearest prototype has another class, else 0. */
public final class LvqLearner implements Learner {
  private static final String RATES = "rates";
  private static final int STEP_ROWS = 2048;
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

  private final NeuronLayout layout;
  private final double[] classWeights;
  private final int epochs;
  private final Prototypes prototypes;
  private final Batch batch;
  private final double[] ownRates;
  private final double olvq1Rate;
  private final double rate;
  private final boolean lvq3;
  private long steps;
  private long olvq1Steps;

  public LvqLearner(Model outline, MemberState state) {
    Settings settings = state.design().settings();
    Scaling scaling = outline.encoding(state.design()).scaling();
    this.layout = state.design().layout();
    this.classWeights = state.arrays().vector(ClassTotals.WEIGHTS, layout.classes());
    this.prototypes = new Prototypes(scaling.features(), layout).restore(state.arrays());
    this.batch = new Batch(scaling, FETCH_ROWS);
    this.ownRates = state.arrays().vector(RATES, layout.neurons());
    this.olvq1Rate = olvq1Rate(settings);
    this.rate = settings.get(Setting.RATE);
    this.lvq3 = settings.is(Setting.FINE_TUNING, FineTuning.LVQ3);
    this.epochs = settings.get(Setting.EPOCHS);
  }

  private static double olvq1Rate(Settings settings) {
    return settings.is(Setting.INIT, Init.KMEANS) ? OLVQ1_RATE_OF_CENTRES : OLVQ1_RATE;
  }

  /** The state before the first step, from complete settings. */
  public static MemberState start(EncodedData source, ClassTotals totals, Settings settings) {
    Dataset data = source.data();
    double[] asked = settings.get(Setting.NEURONS).resolve(Setting.NEURONS, data.labels());
    int[] counts = new int[asked.length];
    Arrays.setAll(counts, k -> Math.clamp(totals.rows()[k], 1, (int) asked[k]));
    Limits.checkWeights(data.features(), Arrays.stream(counts).asLongStream().sum(), 4);
    Design design = new Design(settings, NeuronLayout.of(counts));
    double[] classWeights = totals.classWeights(settings, data.labels());
    long seed = Randomness.START.seed(design.seed());
    Prototypes prototypes = placeAtRows(source, design.layout(), classWeights, seed);
    if (settings.is(Setting.INIT, Init.KMEANS)) {
      // With a sharpness of the row length squared the weights are the centres, and with so long
      // a row their jitter is nil.
      prototypes.moveTo(StartingWeights.kMeans(source, design.layout(), 0x1p100f, 0x1p50f, seed));
    }
    double[] rates = new double[design.layout().neurons()];
    Arrays.fill(rates, olvq1Rate(settings));
    return MemberState.first(
        design,
        data.rows(),
        STEP_ROWS,
        prototypes.arrays().put(RATES, rates).put(ClassTotals.WEIGHTS, classWeights));
  }

  /** Starts each prototype at a random row of its class that has a weight. */
  private static Prototypes placeAtRows(
      EncodedData source, NeuronLayout layout, double[] classWeights, long seed) {
    Prototypes prototypes = new Prototypes(source.scaling().features(), layout);
    Batch batch = new Batch(source.scaling(), 1);
    Dataset data = source.data();
    Permutation order = new Permutation(data.rows(), seed);
    int[] placed = new int[layout.classes()];
    int open = layout.neurons();
    for (long i = 0; i < data.rows() && open > 0; i++) {
      long row = order.applyAsLong(i);
      int k = data.classOf(row);
      if (placed[k] < layout.count(k) && data.weightOf(row) * classWeights[k] > 0) {
        source.load(batch, row, 1);
        prototypes.place(layout.first(k) + placed[k]++, batch.inputs(), 0);
        open--;
      }
    }
    return prototypes;
  }

  @Override
  public int stepRows() {
    return STEP_ROWS;
  }

  @Override
  public void learn(
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long epoch,
      Position position) {
    steps = epochs * source.data().rows();
    olvq1Steps = Math.min(steps, OLVQ1_STEPS_PER_PROTOTYPE * layout.neurons());
    long step = epoch * source.data().rows() + from;
    for (long first = from; first < to; first += FETCH_ROWS) {
      source.load(batch, order, first, (int) Math.min(FETCH_ROWS, to - first));
      for (int row = 0; row < batch.size(); row++) {
        position.loss += learn(row, step++);
      }
    }
    position.step += Math.ceilDiv(to - from, STEP_ROWS);
  }

  private double learn(int row, long step) {
    int k = batch.classes()[row];
    double weight = batch.weights()[row] * (float) classWeights[k];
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
  public List<Matrix> layers() {
    return List.of(prototypes.layer());
  }

  @Override
  public NamedArrays arrays() {
    return prototypes.arrays().put(RATES, ownRates).put(ClassTotals.WEIGHTS, classWeights);
  }
}
