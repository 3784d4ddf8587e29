package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluation.ClassResult;
import org.polytron.model.Evaluation.Confusion;

/** The confusion matrix: as numbers for a few classes, and as a picture for many. */
final class ConfusionSection {
  private static final int MOST_IN_TABLE = 40;
  private static final int MOST_PIXELS = 1000;
  private static final int COMMONEST = 15;

  private ConfusionSection() {}

  static Html of(Evaluation evaluation) {
    return Html.of(
        tag("h2", "Confusion matrix"),
        tag(
            "p",
            "A row for each true class and a column for each predicted one. Blue is right and orange is wrong; the darker, the larger the share of the true class."),
        evaluation.classes().size() <= MOST_IN_TABLE ? numbers(evaluation) : picture(evaluation),
        commonest(evaluation));
  }

  private static Html numbers(Evaluation evaluation) {
    List<ClassResult> classes = evaluation.classes();
    long[][] matrix = evaluation.confusionMatrix();
    boolean numbered =
        classes.stream().anyMatch(result -> result.label().length() > 60 / classes.size() + 1);
    List<Object> header = new ArrayList<>(List.of(""));
    List<Html> rows = new ArrayList<>();
    for (int actual = 0; actual < matrix.length; actual++) {
      ClassResult result = classes.get(actual);
      header.add(numbered ? "#" + (actual + 1) : result.label());
      List<Html> cells = new ArrayList<>();
      for (int predicted = 0; predicted < matrix.length; predicted++) {
        long count = matrix[actual][predicted];
        cells.add(
            count == 0
                ? tag("td")
                : Pictures.tintedCell(
                    actual == predicted ? Pictures.BLUE : Pictures.ORANGE,
                    Math.sqrt((double) count / result.rows()),
                    count));
      }
      rows.add(
          tag("tr", tag("th", numbered ? "#" + (actual + 1) + " " : "", result.label()), cells));
    }
    return tag("div class=grid", Html.table(header, rows));
  }

  /** Where classes share a pixel, it shows their largest cell. */
  private static Html picture(Evaluation evaluation) {
    int classes = evaluation.classes().size();
    int side = Math.min(classes, MOST_PIXELS);
    double[][] shares = new double[side][side];
    for (Confusion cell : evaluation.confusions()) {
      int y = (int) ((long) cell.actual() * side / classes);
      int x = (int) ((long) cell.predicted() * side / classes);
      shares[y][x] =
          Math.max(
              shares[y][x], (double) cell.rows() / evaluation.classes().get(cell.actual()).rows());
    }
    BufferedImage picture =
        Pictures.paint(
            side,
            side,
            (x, y) ->
                Pictures.tint(x == y ? Pictures.BLUE : Pictures.ORANGE, Math.sqrt(shares[y][x])));
    return Html.figure(
        Html.image(picture, side * Math.max(1, 700 / side), "The confusion matrix"),
        classes + " classes, in the model's order.");
  }

  private static Html commonest(Evaluation evaluation) {
    List<ClassResult> classes = evaluation.classes();
    List<Html> rows =
        evaluation.confusions().stream()
            .filter(cell -> cell.actual() != cell.predicted())
            .sorted(Comparator.comparingLong(Confusion::rows).reversed())
            .limit(COMMONEST)
            .map(cell ->
                Html.row(
                    classes.get(cell.actual()).label(),
                    classes.get(cell.predicted()).label(),
                    cell.rows(),
                    Html.percent((double) cell.rows() / classes.get(cell.actual()).rows())))
            .toList();
    return rows.isEmpty()
        ? Html.of()
        : Html.of(
            tag("h3", "The commonest errors"),
            Html.table(List.of("True class", "Predicted", "Rows", "Of the true class"), rows));
  }
}
