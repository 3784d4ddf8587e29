package org.polytron.model;

import java.util.List;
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
 */
public record Evaluation(
    long rows,
    long correct,
    OptionalDouble logLoss,
    OptionalDouble calibrationError,
    List<ClassResult> classes,
    List<Confusion> confusions) {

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
