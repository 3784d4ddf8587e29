package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Chunks;
import org.polytron.internal.rows.StoredRows;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.NeuronLayout;

/** The rows and the total weight of each class of some training data. */
public record ClassTotals(long[] rows, double[] weights, int firstNew) {
  public ClassTotals(long[] rows, double[] weights) {
    this(rows, weights, rows.length);
  }

  /** The same for an update, in which the classes from this one on are new. */
  public ClassTotals capped(int known) {
    return new ClassTotals(rows, weights, known);
  }

  /** The name of the {@link #classWeights} in a state. */
  public static final String WEIGHTS = "class-weights";

  private static ClassTotals of(Dataset data, long from, long to) {
    ClassTotals totals =
        new ClassTotals(new long[data.labels().size()], new double[data.labels().size()]);
    for (long row = from; row < to; row++) {
      totals.add(data, row);
    }
    return totals;
  }

  private void add(Dataset data, long row) {
    int k = data.classOf(row);
    rows[k]++;
    weights[k] += data.weightOf(row);
  }

  private void add(ClassTotals part) {
    for (int k = 0; k < rows.length; k++) {
      rows[k] += part.rows[k];
      weights[k] += part.weights[k];
    }
  }

  /** Counts data that a classifier can be learnt from, on so many threads. */
  public static ClassTotals ofLearnable(Dataset data, int threads) {
    checkLabelled(data);
    ClassTotals totals = of(data, 0, 0);
    Chunks.inOrder(
        data.rows(), Chunks.USUAL_ROWS, threads, (from, to) -> of(data, from, to), totals::add);
    if (data.features() == 0) {
      throw new InvalidDataException("the data has no features");
    }
    List<String> present = new ArrayList<>();
    for (int k = 0; k < totals.rows.length && present.size() < 2; k++) {
      if (totals.weights[k] > 0) {
        present.add(data.labels().get(k));
      }
    }
    if (present.size() < 2) {
      throw new InvalidDataException(
          present.isEmpty()
              ? "every row has the weight 0"
              : "the data has only one class, '" + present.get(0) + "', and training needs two");
    }
    return totals;
  }

  /** The neurons that the settings give each class, in a run over so many rows like these. */
  public NeuronLayout layout(Settings settings, List<String> labels, long runRows) {
    double[] asked = settings.get(Setting.NEURONS).resolve(Setting.NEURONS, labels);
    int rowsPerNeuron = settings.get(Setting.ROWS_PER_NEURON);
    long present = Arrays.stream(rows).sum();
    int[] counts = new int[asked.length];
    Arrays.setAll(
        counts,
        k ->
            (int)
                (rowsPerNeuron == 0
                    ? asked[k]
                    : Math.clamp(
                        (double) rows[k] * runRows / present / rowsPerNeuron, 1, asked[k])));
    long neurons = Arrays.stream(counts).asLongStream().sum();
    if (neurons > NeuronLayout.MAX_NEURONS) {
      throw new InvalidDataException(
          neurons + " neurons are more than the limit of " + NeuronLayout.MAX_NEURONS);
    }
    return NeuronLayout.of(counts).withContrast(settings.get(Setting.CONTRAST).floatValue());
  }

  /** Stands in where the rows are still to come. */
  public static ClassTotals even(int classes) {
    long[] rows = new long[classes];
    double[] weights = new double[classes];
    Arrays.fill(rows, 1);
    Arrays.fill(weights, 1);
    return new ClassTotals(rows, weights);
  }

  /** The data with exactly these classes. No row may have another. */
  public static Dataset align(Dataset data, List<String> labels) {
    checkLabelled(data);
    return StoredRows.of(data).withOnlyLabels(labels);
  }

  static void checkLabelled(Dataset data) {
    if (data.rows() == 0 || !data.isLabelled()) {
      throw new InvalidDataException(
          data.rows() == 0 ? "the data has no rows" : "training needs a label in every row");
    }
  }

  /**
   * Each class's factor on its rows' weights: as the settings ask, scaled to a mean weight of 1.
   */
  public double[] classWeights(Settings settings, List<String> labels) {
    double[] factors = new double[labels.size()];
    if (settings.is(Setting.CLASS_WEIGHTS, PerClass.BALANCED)) {
      Arrays.setAll(factors, k -> weights[k] > 0 ? 1 / weights[k] : 0);
    } else {
      factors = settings.get(Setting.CLASS_WEIGHTS).resolve(Setting.CLASS_WEIGHTS, labels);
    }
    // The old classes are only a sample, so a new one weighs no more than they do on average.
    double[] given = factors;
    double usual =
        IntStream.range(0, firstNew)
            .mapToDouble(k -> weights[k] * given[k])
            .filter(weight -> weight > 0)
            .average()
            .orElse(0);
    for (int k = firstNew; k < factors.length; k++) {
      factors[k] = Math.min(factors[k], usual / weights[k]);
    }
    double count = 0;
    double total = 0;
    for (int k = 0; k < factors.length; k++) {
      count += (double) rows[k];
      total += weights[k] * factors[k];
    }
    if (!(total > 0)) {
      throw new InvalidDataException("every row has the weight 0");
    }
    for (int k = 0; k < factors.length; k++) {
      factors[k] = (float) (factors[k] * (count / total));
    }
    return factors;
  }
}
