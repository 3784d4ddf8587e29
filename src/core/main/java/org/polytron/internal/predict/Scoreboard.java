package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;

/** The sums behind an {@link Evaluation}, of one model or of several that have the same classes. */
public final class Scoreboard {
  private static final int WINDOW = 1 << 18;
  private static final int BINS = 15;

  private final int known;
  private final boolean probabilities;

  /** The place of the positive class, or -1 if there are not two. */
  private final int positive;

  private final RankCounts ranks = new RankCounts();
  private final Map<Long, long[]> cells = new HashMap<>();

  /** For each bin, the sum of confidence less correctness. */
  private final double[] overconfidence = new double[BINS];

  private List<String> labels;
  private long rows;
  private long knownRows;
  private double loss;

  public Scoreboard(Model model, int positive) {
    this.labels = model.labels();
    this.known = labels.size();
    this.probabilities = model.rule().method().hasProbabilities();
    this.positive = positive;
  }

  /** Adds the sums of rows that have the same labels. */
  public Scoreboard add(Scoreboard other) {
    other.cells.forEach(
        (cell, count) -> cells.computeIfAbsent(cell, _ -> new long[1])[0] += count[0]);
    Arrays.setAll(overconfidence, bin -> overconfidence[bin] + other.overconfidence[bin]);
    ranks.add(other.ranks);
    labels = other.labels.size() > labels.size() ? other.labels : labels;
    rows += other.rows;
    knownRows += other.knownRows;
    loss += other.loss;
    return this;
  }

  /** Scores more rows. */
  public Scoreboard add(Classifier model, Dataset piece, int threads) {
    if (!piece.isLabelled()) {
      throw new InvalidDataException("the data has no labels to evaluate against");
    }
    Dataset data = piece.withLabels(labels);
    labels = data.labels();
    for (long from = 0; from < data.rows(); from += WINDOW) {
      long first = from;
      addWindow(model, data.select(Math.min(WINDOW, data.rows() - first), i -> first + i), threads);
    }
    return this;
  }

  private void addWindow(Classifier model, Dataset data, int threads) {
    int count = (int) data.rows();

    int[] actual = new int[count];
    int[] predicted = new int[count];
    float[] confidences = new float[count];
    float[] losses = new float[count];
    float[] positives = new float[count];
    Predictor.of(model)
        .scan(
            data,
            threads,
            scorer -> {
              float[] scores = new float[known];
              for (int row = 0, i = (int) scorer.firstRow(); row < scorer.size(); row++, i++) {
                actual[i] = scorer.actualClass(row);
                predicted[i] = scorer.classScores(row, scores);
                if (probabilities) {
                  confidences[i] = scores[predicted[i]];
                  positives[i] = scores[Math.max(0, positive)];
                  losses[i] = actual[i] < known ? scorer.loss(row, actual[i], scores) : 0;
                }
              }
            });
    for (int i = 0; i < count; i++) {
      cells.computeIfAbsent((long) actual[i] * known + predicted[i], _ -> new long[1])[0]++;
      overconfidence[Math.min((int) (confidences[i] * BINS), BINS - 1)] +=
          confidences[i] - (actual[i] == predicted[i] ? 1 : 0);
      knownRows += actual[i] < known ? 1 : 0;
      loss += losses[i];
      if (probabilities && positive >= 0) {
        ranks.add(positives[i], actual[i] == positive);
      }
    }
    rows += count;
  }

  /** The evaluation of all rows so far. */
  public Evaluation result() {
    if (rows == 0) {
      throw new InvalidDataException("the data has no rows to evaluate");
    }

    long[] actual = new long[labels.size()];
    long[] predicted = new long[labels.size()];
    long[] correct = new long[labels.size()];
    List<Evaluation.Confusion> confusions = new ArrayList<>();
    new TreeMap<>(cells)
        .forEach((key, count) ->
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
        confusions,
        positive,
        ranks.result());
  }
}
