package org.polytron.cli.report;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.SparseRows;
import org.polytron.model.Classifier;

/**
 * The rows that each neuron wins, by scoring highest, and their mean in the data's own units. Of
 * several members, the weightiest is shown. An autoassociator's neurons do not compete, so there
 * each class counts as one neuron, which wins what it predicts.
 */
public final class NeuronProfiles {
  private static final int WINDOW = 1 << 18;

  private final Classifier model;
  private final NeuronLayout layout;
  private final FeatureGroups groups;
  private final long[] wins;
  private final long rows;

  /** For each neuron, the rows that it wins of each true label. */
  private final Map<Integer, Map<String, Long>> labelWins = new HashMap<>();

  // Sums are taken about the model's centres, so that a large offset costs no precision.
  private final double[] centres;
  private final double[][] sums;
  private final double[] totals;
  private final double[] squares;

  public NeuronProfiles(Classifier model, Dataset data, int threads) {
    int features = model.schema().features();
    this.model = model;
    this.layout =
        model.method().reconstructs()
            ? NeuronLayout.uniform(model.labels().size(), 1)
            : Model.of(model).lead().layout();
    this.wins = new long[layout.neurons()];
    this.rows = data.rows();
    this.groups = Predictor.of(model).groups();
    Scaling own = Model.of(model).encoding(Model.of(model).lead().design()).scaling();
    this.centres = own.centres();
    // Bins keep a missing value apart. Here it counts as the column's centre.
    double[] fills = own.fills();
    Arrays.setAll(fills, j -> Double.isNaN(fills[j]) ? centres[j] : fills[j]);
    this.sums = new double[wins.length][0];
    this.totals = new double[features];
    this.squares = new double[features];
    float[] ones = new float[features];
    Arrays.fill(ones, 1f);
    Scaling centring = new Scaling(fills, centres, ones, new float[0], false, own.sparse());
    Batch batch = new Batch(centring, 1);
    for (long from = 0; from < rows; from += WINDOW) {
      long first = from;
      Dataset window = data.select(Math.min(WINDOW, rows - first), i -> first + i);
      ScaledData source = new ScaledData(window, centring);
      int[] winners = winners(window, threads);
      for (int row = 0; row < winners.length; row++) {
        source.load(batch, row, 1);
        add(winners[row], batch);
        if (batch.classes()[0] >= 0) {
          labelWins
              .computeIfAbsent(winners[row], n -> new TreeMap<>())
              .merge(data.labels().get(batch.classes()[0]), 1L, Long::sum);
        }
      }
    }
  }

  private int[] winners(Dataset data, int threads) {
    int[] winners = new int[(int) data.rows()];
    Predictor.of(model)
        .scan(
            data,
            threads,
            scorer -> {
              for (int row = 0; row < scorer.size(); row++) {
                int predicted = scorer.predictedClass(row);
                winners[(int) scorer.firstRow() + row] =
                    model.method().reconstructs() ? predicted : scorer.winner(row);
              }
            });
    return winners;
  }

  private void add(int neuron, Batch batch) {
    if (wins[neuron]++ == 0) {
      sums[neuron] = new double[totals.length];
    }
    if (batch.inputs() instanceof SparseRows sparse) {
      for (int p = 0; p < sparse.start(1) - 1; p++) {
        add(neuron, sparse.indices()[p], sparse.values()[p]);
      }
    } else if (batch.inputs() instanceof Matrix dense) {
      for (int f = 0; f < totals.length; f++) {
        add(neuron, f, dense.get(0, f));
      }
    }
  }

  private void add(int neuron, int feature, double value) {
    sums[neuron][feature] += value;
    totals[feature] += value;
    squares[feature] += value * value;
  }

  Classifier model() {
    return model;
  }

  public NeuronLayout layout() {
    return layout;
  }

  public long rows() {
    return rows;
  }

  public long wins(int neuron) {
    return wins[neuron];
  }

  /** The true labels of the rows that a neuron wins, with their counts, the commonest first. */
  List<Map.Entry<String, Long>> labels(int neuron) {
    return labelWins.getOrDefault(neuron, Map.of()).entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .toList();
  }

  /** The number of neurons that win no row. */
  public long dead() {
    return Arrays.stream(wins).filter(count -> count == 0).count();
  }

  /** A class's neurons that win a row, the busiest first. */
  int[] live(int k) {
    return IntStream.range(layout.first(k), layout.first(k + 1))
        .filter(n -> wins[n] > 0)
        .boxed()
        .sorted((a, b) -> Long.compare(wins[b], wins[a]))
        .mapToInt(n -> n)
        .toArray();
  }

  /** A feature's mean over the rows that a live neuron wins. */
  double mean(int neuron, int feature) {
    return centres[feature] + sums[neuron][feature] / wins[neuron];
  }

  /** Its mean over all rows. */
  double mean(int feature) {
    return centres[feature] + totals[feature] / rows;
  }

  /**
   * The features whose means for a live neuron lie the most standard deviations from those of all
   * rows.
   */
  int[] telling(int neuron, int count) {
    int[] best = new int[count + 1];
    double[] gaps = new double[count + 1];
    for (int f = 0; f < totals.length; f++) {
      double mean = totals[f] / rows;
      double variance = squares[f] / rows - mean * mean;
      double gap =
          !groups.isRun(f) && variance > 1e-12 * mean * mean
              ? Math.abs(sums[neuron][f] / wins[neuron] - mean) / Math.sqrt(variance)
              : 0;
      int place = count;
      for (; place > 0 && gap > gaps[place - 1]; place--) {
        best[place] = best[place - 1];
        gaps[place] = gaps[place - 1];
      }
      best[place] = f;
      gaps[place] = gap;
    }
    return IntStream.range(0, count).filter(i -> gaps[i] > 0).map(i -> best[i]).toArray();
  }
}
