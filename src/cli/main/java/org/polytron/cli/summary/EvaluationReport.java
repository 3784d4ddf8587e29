package org.polytron.cli.summary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluation.ClassResult;
import org.polytron.model.Evaluation.Confusion;

/** An evaluation as text and as JSON. */
public record EvaluationReport(Evaluation result) {
  /** A wider confusion matrix does not fit a screen; its largest errors are listed instead. */
  private static final int MAX_SHOWN_CLASSES = 30;

  private static final int SHOWN_ERRORS = 20;

  /** A larger matrix would be nearly all zeros; {@code confusions} has its other cells. */
  private static final int MAX_JSON_CLASSES = 1000;

  public void warnOfUnknownLabels(Terminal terminal) {
    long rows = 0;
    for (ClassResult one : result.classes()) {
      rows += one.known() ? 0 : one.rows();
    }
    if (rows > 0) {
      terminal.note(
          "warning: training never saw the label "
              + Text.some(result.unknownLabels())
              + "; its rows count as errors ("
              + rows
              + " in all)");
    }
  }

  /** Prints the headline figures, with a prefix before their names. */
  public void printSummary(Terminal terminal, String prefix) {
    figures().forEach((name, value) -> terminal.println(Text.fact(prefix + name, value)));
  }

  /** The headline figures as text, by name. */
  public Map<String, String> figures() {
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put(
        "accuracy",
        Text.percent(result.accuracy()) + " (" + result.correct() + " of " + result.rows() + ")");
    figures.put("majority baseline", Text.percent(result.majorityAccuracy()));
    figures.put("balanced accuracy", Text.percent(result.balancedAccuracy()));
    figures.put(
        "F1",
        Text.decimal(result.f1(), 4)
            + (result.positive() < 0
                ? " (the mean of the classes)"
                : " (of '" + label(result.positive()) + "')"));
    result.auc().ifPresent(value -> figures.put("AUC", Text.decimal(value, 4)));
    result
        .averagePrecision()
        .ifPresent(value -> figures.put("average precision", Text.decimal(value, 4)));
    result.logLoss().ifPresent(value -> figures.put("log loss", Text.decimal(value, 4)));
    result
        .calibrationError()
        .ifPresent(value -> figures.put("calibration error", Text.decimal(value, 4)));
    return figures;
  }

  public void printDetails(Terminal terminal) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("class", "rows", "precision", "recall"));
    for (ClassResult one : result.classes()) {
      rows.add(
          List.of(
              one.label() + (one.known() ? "" : " (unknown)"),
              Long.toString(one.rows()),
              one.predicted() == 0 ? "-" : Text.percent(one.precision()),
              one.rows() == 0 ? "-" : Text.percent(one.recall())));
    }
    terminal.print("\n" + Text.table(rows) + "\n");
    terminal.print(result.classes().size() <= MAX_SHOWN_CLASSES ? matrix() : largestErrors());
  }

  private String matrix() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(new ArrayList<>(List.of("")));
    long[][] matrix = result.confusionMatrix();
    for (int k = 0; k < matrix.length; k++) {
      rows.get(0).add(label(k));
      rows.add(new ArrayList<>(List.of(label(k))));
      for (long count : matrix[k]) {
        rows.getLast().add(Long.toString(count));
      }
    }
    return "confusion matrix (a row for each actual class, a column for each predicted one)\n"
        + Text.table(rows);
  }

  private String largestErrors() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("actual", "predicted", "rows"));
    result.confusions().stream()
        .filter(cell -> cell.actual() != cell.predicted())
        .sorted((a, b) -> Long.compare(b.rows(), a.rows()))
        .limit(SHOWN_ERRORS)
        .forEach(cell ->
            rows.add(
                List.of(
                    label(cell.actual()), label(cell.predicted()), Long.toString(cell.rows()))));
    return "commonest confusions (--json has them all)\n" + Text.table(rows);
  }

  /** The headline figures as JSON members. */
  public Map<String, Object> summary() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("accuracy", result.accuracy());
    json.put("majority_accuracy", result.majorityAccuracy());
    json.put("balanced_accuracy", result.balancedAccuracy());
    json.put("f1", result.f1());
    json.put("macro_f1", result.macroF1());
    json.put("auc", result.auc());
    json.put("average_precision", result.averagePrecision());
    json.put("log_loss", result.logLoss());
    json.put("calibration_error", result.calibrationError());
    if (result.positive() >= 0) {
      json.put("positive", label(result.positive()));
    }
    json.put("unknown_labels", result.unknownLabels());
    return json;
  }

  /** The classes and their confusions as JSON members. */
  public Map<String, Object> details() {
    List<Object> classes = new ArrayList<>();
    for (ClassResult one : result.classes()) {
      Map<String, Object> entry = new LinkedHashMap<>();
      entry.put("label", one.label());
      entry.put("rows", one.rows());
      entry.put("precision", one.precision());
      entry.put("recall", one.recall());
      entry.put("f1", one.f1());
      classes.add(entry);
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("per_class", classes);
    List<Object> cells = new ArrayList<>();
    if (classes.size() <= MAX_JSON_CLASSES) {
      for (long[] row : result.confusionMatrix()) {
        cells.add(Arrays.stream(row).boxed().toList());
      }
      json.put("confusion_matrix", cells);
    } else {
      for (Confusion cell : result.confusions()) {
        cells.add(List.of(cell.actual(), cell.predicted(), cell.rows()));
      }
      json.put("confusions", cells);
    }
    return json;
  }

  private String label(int k) {
    return result.classes().get(k).label();
  }
}
