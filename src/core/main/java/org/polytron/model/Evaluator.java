package org.polytron.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.net.Predictor;

/**
 * Builds an {@link Evaluation} from data that comes in pieces. Rows are scored in parallel and
 * summed in order, so the result depends on neither the pieces nor the threads.
 */
public final class Evaluator {
  private static final int WINDOW = 1 << 18;
  private static final int BINS = 15;

  private final Classifier model;
  private final int threads;
  private final Map<Long, long[]> cells = new HashMap<>();

  /** For each bin, the sum of confidence less correctness. */
  private final double[] overconfidence = new double[BINS];

  private List<String> labels;
  private long rows;
  private long knownRows;
  private double loss;

  public Evaluator(Classifier model, int threads) {
    this.model = model;
    this.threads = threads;
    this.labels = model.labels();
  }

  /** Scores more rows. */
  public Evaluator add(Dataset piece) {
    if (!piece.isLabelled()) {
      throw new InvalidDataException("the data has no labels to evaluate against");
    }
    Dataset data = piece.withLabels(labels);
    labels = data.labels();
    for (long from = 0; from < data.rows(); from += WINDOW) {
      long first = from;
      addWindow(data.select(Math.min(WINDOW, data.rows() - first), i -> first + i));
    }
    return this;
  }

  private void addWindow(Dataset data) {
    int count = (int) data.rows();
    int known = model.labels().size();
    int[] actual = new int[count];
    int[] predicted = new int[count];
    float[] confidences = new float[count];
    float[] losses = new float[count];
    Predictor.of(model)
        .scan(
            data,
            threads,
            scorer -> {
              float[] scores = new float[known];
              for (int row = 0, i = (int) scorer.firstRow(); row < scorer.size(); row++, i++) {
                actual[i] = scorer.actualClass(row);
                predicted[i] = scorer.classScores(row, scores);
                if (model.method().hasProbabilities()) {
                  confidences[i] = scores[predicted[i]];
                  losses[i] = actual[i] < known ? scorer.loss(row, actual[i], scores) : 0;
                }
              }
            });
    for (int i = 0; i < count; i++) {
      cells.computeIfAbsent((long) actual[i] * known + predicted[i], unused -> new long[1])[0]++;
      overconfidence[Math.min((int) (confidences[i] * BINS), BINS - 1)] +=
          confidences[i] - (actual[i] == predicted[i] ? 1 : 0);
      knownRows += actual[i] < known ? 1 : 0;
      loss += losses[i];
    }
    rows += count;
  }

  /** The evaluation of all rows so far. */
  public Evaluation result() {
    if (rows == 0) {
      throw new InvalidDataException("the data has no rows to evaluate");
    }
    int known = model.labels().size();
    long[] actual = new long[labels.size()];
    long[] predicted = new long[labels.size()];
    long[] correct = new long[labels.size()];
    List<Evaluation.Confusion> confusions = new ArrayList<>();
    new TreeMap<>(cells)
        .forEach(
            (key, count) ->
                confusions.add(
                    new Evaluation.Confusion((int) (key / known), (int) (key % known), count[0])));
    for (Evaluation.Confusion cell : confusions) {
      actual[cell.actual()] += cell.rows();
      predicted[cell.predicted()] += cell.rows();
      correct[cell.actual()] += cell.actual() == cell.predicted() ? cell.rows() : 0;
    }
    List<Evaluation.ClassResult> classes = new ArrayList<>();
    for (int k = 0; k < labels.size(); k++) {
      classes.add(
          new Evaluation.ClassResult(
              labels.get(k), k < known, actual[k], predicted[k], correct[k]));
    }
    boolean probabilities = model.method().hasProbabilities();
    return new Evaluation(
        rows,
        Arrays.stream(correct).sum(),
        probabilities && knownRows > 0
            ? OptionalDouble.of(loss / knownRows)
            : OptionalDouble.empty(),
        probabilities
            ? OptionalDouble.of(Arrays.stream(overconfidence).map(Math::abs).sum() / rows)
            : OptionalDouble.empty(),
        classes,
        confusions);
  }
}
