package org.polytron.model;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How a model did on labelled data. Every row counts once, whatever its weight. A row whose label
 * the model does not know counts as an error, and is left out of the loss.
 *
 * @param classes the model's classes, then the labels that it does not know
 * @param logLoss the mean of minus the log of the true class's probability; empty for a model that
 *     has no probabilities
 * @param calibrationError the gap between confidence and accuracy, as a mean over rows in 15 equal
 *     bins of confidence; empty likewise
 * @param confusions the cells of the confusion matrix that are not zero, row by row
 * @param positive the place of the positive class, for a model of two; else -1
 * @param ranking for such a model, if it has probabilities and the data has rows of both kinds
 */
public record Evaluation(
    long rows,
    long correct,
    OptionalDouble logLoss,
    OptionalDouble calibrationError,
    List<ClassResult> classes,
    List<Confusion> confusions,
    int positive,
    Optional<Ranking> ranking) {

  /**
   * One class: whether the model knows it, its rows, the rows predicted as it, and those that are
   * both.
   */
  public record ClassResult(String label, boolean known, long rows, long predicted, long correct) {
    /** The share of this class's predictions that are right; 0 if it is never predicted. */
    public double precision() {
      return (double) correct / Math.max(1, predicted);
    }

    /** The share of this class's rows that are found; 0 if it has none. */
    public double recall() {
      return (double) correct / Math.max(1, rows);
    }

    /** The harmonic mean of the two; 0 if no row is found. */
    public double f1() {
      return 2.0 * correct / Math.max(1, rows + predicted);
    }
  }

  /** The rows of one class that were predicted as another, or as itself. Both index the classes. */
  public record Confusion(int actual, int predicted, long rows) {}

  /** Copies the lists. */
  public Evaluation {
    classes = List.copyOf(classes);
    confusions = List.copyOf(confusions);
  }

  /** The share of rows that are right, from 0 to 1. */
  public double accuracy() {
    return (double) correct / rows;
  }

  /** The accuracy of always naming the class that is commonest in these rows. */
  public double majorityAccuracy() {
    return (double) classes.stream().mapToLong(ClassResult::rows).max().orElse(0) / rows;
  }

  /** The mean recall of the classes that have rows. */
  public double balancedAccuracy() {
    return classes.stream()
        .filter(c -> c.rows() > 0)
        .mapToDouble(ClassResult::recall)
        .average()
        .orElse(0);
  }

  /** The positive class's F1, or with more than two classes the {@link #macroF1 macro F1}. */
  public double f1() {
    return positive >= 0 ? classes.get(positive).f1() : macroF1();
  }

  /** The mean F1 of the classes that have rows or are predicted. */
  public double macroF1() {
    return classes.stream()
        .filter(c -> c.rows() + c.predicted() > 0)
        .mapToDouble(ClassResult::f1)
        .average()
        .orElse(0);
  }

  /** The {@link Ranking}'s area under the ROC curve. */
  public OptionalDouble auc() {
    return ranking.stream().mapToDouble(Ranking::auc).findFirst();
  }

  /** The {@link Ranking}'s average precision. */
  public OptionalDouble averagePrecision() {
    return ranking.stream().mapToDouble(Ranking::averagePrecision).findFirst();
  }

  /** The labels in the data that the model does not know. */
  public List<String> unknownLabels() {
    return classes.stream()
        .filter(c -> !c.known() && c.rows() > 0)
        .map(ClassResult::label)
        .toList();
  }

  /** The whole matrix: a row for each actual class, and a column for each predicted one. */
  public long[][] confusionMatrix() {
    long[][] matrix = new long[classes.size()][classes.size()];
    confusions.forEach(cell -> matrix[cell.actual()][cell.predicted()] = cell.rows());
    return matrix;
  }
}
