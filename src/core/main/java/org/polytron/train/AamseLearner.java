package org.polytron.train;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ModelParts;
import org.polytron.model.ModelParts.LogisticRange;

/**
 * AAMSE's weights. A row changes only its own class's, and each output column learns by itself. So
 * a window of the shuffled order is sorted by class, classes go to different threads, and each
 * works through its rows one slice of columns at a time. No weight sees its rows in another order.
 */
final class AamseLearner implements BaselineLearner {
  private static final int WINDOW_ROWS_PER_CLASS = 1024;

  /** The multiply-adds of a window stay near this, so that a listener can cancel promptly. */
  private static final double WINDOW_WORK = 1e10;

  /** Below this many multiply-adds a window is not worth sharing among threads. */
  private static final double SHARED_WORK = 2e6;

  /** The bias of a class that has no rows: it reconstructs nothing, so it is never predicted. */
  private static final float UNTRAINED = 1e12f;

  private final ScaledData source;
  private final Settings settings;
  private final List<Float> classWeights;
  private final @Nullable LogisticRange logistic;
  private final int features;
  private final int batch;
  private final int windowRows;

  /** For each class, its slices of {@link DeltaRule#SLICE} columns. */
  private final Matrix[][] weights;

  private @Nullable DeltaRule[] rules = new DeltaRule[0];

  // The window, in its shuffled order and then by class, with the step that each row belongs to.
  private final long[] shuffled;
  private final int[] classes;
  private final long[] sorted;
  private final int[] steps;

  AamseLearner(
      ScaledData source,
      Settings settings,
      ClassTotals totals,
      List<Float> classWeights,
      @Nullable LogisticRange logistic) {
    this.source = source;
    this.settings = settings;
    this.classWeights = classWeights;
    this.logistic = logistic;
    this.features = source.scaling().features();
    this.batch = settings.count(Setting.BATCH);
    this.weights = new Matrix[classWeights.size()][];
    Arrays.setAll(weights, k -> startingWeights(k, totals.weights()[k] * classWeights.get(k) > 0));
    double wanted =
        Math.min(
            (double) WINDOW_ROWS_PER_CLASS * weights.length, WINDOW_WORK / features / features);
    this.windowRows =
        (int) Math.min(source.data().rows(), Math.ceil(Math.min(wanted, 1 << 20) / batch) * batch);
    this.shuffled = new long[windowRows];
    this.classes = new int[windowRows];
    this.sorted = new long[windowRows];
    this.steps = new int[windowRows];
  }

  private Matrix[] startingWeights(int k, boolean hasRows) {
    float range = (float) settings.number(Setting.INIT_SCALE);
    long seed = Randomness.START.seed(settings.seed(), k);
    Matrix[] slices = new Matrix[Maths.ceilDiv(features, DeltaRule.SLICE)];
    for (int s = 0; s < slices.length; s++) {
      slices[s] =
          StartingWeights.uniform(
              features + 1, DeltaRule.width(features, s), range, Seeds.derive(seed, s));
      if (settings.is(Setting.SELF_CONNECTIONS, SelfConnections.OFF)) {
        DeltaRule.disconnect(slices[s], s);
      }
      for (int j = 0; !hasRows && j < slices[s].columns(); j++) {
        slices[s].set(features, j, UNTRAINED);
      }
    }
    return slices;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public int windowRows() {
    return windowRows;
  }

  @Override
  public double learn(LongUnaryOperator order, long from, long to, int epoch, Team team) {
    int count = (int) (to - from);
    int[] starts = sortByClass(order, from, count);
    double rate =
        settings.number(Setting.RATE) * StrictMath.pow(settings.number(Setting.RATE_DECAY), epoch);
    double[] losses = new double[weights.length];
    rules = Arrays.copyOf(rules, team.size());
    team.run(
        (double) count * (features + 16) * (features + 16) < SHARED_WORK ? 1 : team.size(),
        weights.length,
        (k, member) -> {
          DeltaRule rule =
              rules[member] == null
                  ? new DeltaRule(source, settings, logistic, sorted, steps)
                  : rules[member];
          rules[member] = rule;
          losses[k] =
              rule.learn(
                  weights[k], starts[k], starts[k + 1], (float) (rate * classWeights.get(k)));
        });
    return Arrays.stream(losses).sum() / features;
  }

  /** Sorts the rows that have a weight, and returns where each class's begin. */
  private int[] sortByClass(LongUnaryOperator order, long from, int count) {
    Dataset data = source.data();
    int[] starts = new int[weights.length + 1];
    for (int i = 0; i < count; i++) {
      shuffled[i] = order.applyAsLong(from + i);
    }
    for (int i = 0; i < count; i++) {
      int k = data.classOf(shuffled[i]);
      classes[i] = data.weightOf(shuffled[i]) * classWeights.get(k) > 0 ? k : -1;
      starts[k + 1] += classes[i] < 0 ? 0 : 1;
    }
    for (int k = 0; k < weights.length; k++) {
      starts[k + 1] += starts[k];
    }
    int[] next = starts.clone();
    for (int i = 0; i < count; i++) {
      if (classes[i] >= 0) {
        int place = next[classes[i]]++;
        sorted[place] = shuffled[i];
        steps[place] = i / batch;
      }
    }
    return starts;
  }

  @Override
  public Classifier model(Map<String, String> provenance, int epoch) {
    NeuronLayout layout = NeuronLayout.uniform(weights.length, features);
    Matrix layer = Matrix.zeros(features + 1, layout.neurons());
    for (int k = 0; k < weights.length; k++) {
      for (int s = 0; s < weights[k].length; s++) {
        for (int f = 0; f <= features; f++) {
          weights[k][s].copyRow(
              f, layer.array(), layer.offset(f) + layout.first(k) + s * DeltaRule.SLICE);
        }
      }
    }
    if (!layer.isFinite()) {
      throw new DivergenceException(epoch, settings.number(Setting.RATE));
    }
    Dataset data = source.data();
    return Classifier.of(
        new ModelParts(
            Method.AAMSE,
            data.labels(),
            data.schema(),
            source.scaling(),
            layout,
            layer,
            logistic,
            provenance));
  }
}
