package org.polytron.internal.autoassociator;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule.LogisticRange;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.train.SelfConnections;

/**
 * AAMSE's weights. A row changes only its own class's, and each output column learns by itself. So
 * a window of the shuffled order is sorted by class, classes go to different threads, and each
 * works through its rows one slice of columns at a time. No weight sees its rows in another order.
 */
public final class AamseLearner implements Learner {
  private static final int WINDOW_ROWS_PER_CLASS = 1024;

  /** The multiply-adds of a window stay near this, so that a listener can cancel promptly. */
  private static final double WINDOW_WORK = 1e10;

  /** Below this many multiply-adds a window is not worth sharing among threads. */
  private static final double SHARED_WORK = 2e6;

  /** The bias of a class that has no rows: it reconstructs nothing, so it is never predicted. */
  private static final float UNTRAINED = 1e12f;

  private final Team team;
  private final Rates rates;
  private final boolean selfConnected;
  private final double[] classWeights;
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

  public AamseLearner(Model outline, MemberState state, int threads) {
    int classCount = outline.labels().size();
    this.team = new Team(threads);
    this.rates = Rates.of(state);
    this.selfConnected = state.design().settings().is(Setting.SELF_CONNECTIONS, SelfConnections.ON);
    this.classWeights = state.arrays().vector(ClassTotals.WEIGHTS, classCount);
    this.logistic = outline.rule().logistic();
    this.features = outline.encoder().schema().features();
    this.batch = state.design().settings().get(Setting.BATCH);
    this.weights = new Matrix[classCount][Math.ceilDiv(features, DeltaRule.SLICE)];
    for (int k = 0; k < classCount; k++) {
      for (int s = 0; s < weights[k].length; s++) {
        weights[k][s] =
            state.arrays().matrix(name(k, s), features + 1, DeltaRule.width(features, s)).copy();
      }
    }
    this.windowRows = windowRows(features, classCount, batch);
    this.shuffled = new long[windowRows];
    this.classes = new int[windowRows];
    this.sorted = new long[windowRows];
    this.steps = new int[windowRows];
  }

  private static int windowRows(int features, int classes, int batch) {
    double wanted =
        Math.min((double) WINDOW_ROWS_PER_CLASS * classes, WINDOW_WORK / features / features);
    return (int) Math.ceil(Math.min(wanted, 1 << 20) / batch) * batch;
  }

  private static String name(int k, int slice) {
    return NamedArrays.WEIGHTS + "." + k + "." + slice;
  }

  /** The state before the first step, from complete settings. */
  public static MemberState start(Dataset data, ClassTotals totals, Settings given) {
    int features = data.features();
    int batch = (int) Math.min(given.get(Setting.BATCH), data.rows());
    Design design =
        new Design(
            given.with(Setting.BATCH, batch), NeuronLayout.uniform(data.labels().size(), features));
    double[] classWeights = totals.classWeights(given, data.labels());
    NamedArrays arrays = new NamedArrays().put(ClassTotals.WEIGHTS, classWeights);
    float range = given.get(Setting.INIT_SCALE).floatValue();
    for (int k = 0; k < classWeights.length; k++) {
      long seed = Randomness.START.seed(design.seed(), k);
      for (int s = 0; s * DeltaRule.SLICE < features; s++) {
        Matrix slice =
            StartingWeights.uniform(
                features + 1, DeltaRule.width(features, s), range, Seeds.derive(seed, s));
        if (given.is(Setting.SELF_CONNECTIONS, SelfConnections.OFF)) {
          DeltaRule.disconnect(slice, s);
        }
        for (int j = 0; totals.weights()[k] * classWeights[k] == 0 && j < slice.columns(); j++) {
          slice.set(features, j, UNTRAINED);
        }
        arrays.put(name(k, s), slice);
      }
    }
    return MemberState.first(
        design, data.rows(), windowRows(features, classWeights.length, batch), arrays);
  }

  @Override
  public int stepRows() {
    return windowRows;
  }

  @Override
  public void learn(
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long epoch,
      Position position) {
    double rate = rates.of(epoch);
    for (long at = from; at < to; at += windowRows) {
      position.loss +=
          learn(
              source,
              order,
              at,
              (int) Math.min(windowRows, to - at),
              rate * rates.share(position.step++));
    }
  }

  private double learn(
      EncodedData source, LongUnaryOperator order, long from, int count, double rate) {
    int[] starts = sortByClass(source.data(), order, from, count);
    double[] losses = new double[weights.length];
    rules = Arrays.copyOf(rules, team.size());
    team.run(
        (double) count * (features + 16) * (features + 16) < SHARED_WORK ? 1 : team.size(),
        weights.length,
        (k, member) -> {
          DeltaRule rule =
              rules[member] == null
                  ? new DeltaRule(source, selfConnected, logistic, sorted, steps)
                  : rules[member];
          rules[member] = rule;
          losses[k] =
              rule.learn(weights[k], starts[k], starts[k + 1], (float) (rate * classWeights[k]));
        });
    return Arrays.stream(losses).sum() / features;
  }

  /** Sorts the rows that have a weight, and returns where each class's begin. */
  private int[] sortByClass(Dataset data, LongUnaryOperator order, long from, int count) {
    int[] starts = new int[weights.length + 1];
    for (int i = 0; i < count; i++) {
      shuffled[i] = order.applyAsLong(from + i);
    }
    for (int i = 0; i < count; i++) {
      int k = data.classOf(shuffled[i]);
      classes[i] = data.weightOf(shuffled[i]) * classWeights[k] > 0 ? k : -1;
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
  public List<Matrix> layers() {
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
    return List.of(layer);
  }

  @Override
  public NamedArrays arrays() {
    NamedArrays arrays = new NamedArrays().put(ClassTotals.WEIGHTS, classWeights);
    for (int k = 0; k < weights.length; k++) {
      for (int s = 0; s < weights[k].length; s++) {
        arrays.put(name(k, s), weights[k][s].copy());
      }
    }
    return arrays;
  }

  @Override
  public void close() {
    team.close();
  }
}
