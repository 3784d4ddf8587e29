package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.polytron.cli.report.Plot.Axis;
import org.polytron.cli.summary.EvaluationReport;
import org.polytron.model.Evaluation;
import org.polytron.model.Ranking;

/** The page of {@code evaluate}. */
public final class EvaluationPage {
  /** In hundredths. They lie closer at the ends, where a rare class has its thresholds. */
  private static final int[] THRESHOLDS = {
    1, 2, 3, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 95, 99
  };

  private static final int CALIBRATION_POINTS = 10;

  private final Ranking ranking;
  private final Ranking.Bin all;

  private EvaluationPage(Ranking ranking) {
    this.ranking = ranking;
    this.all = sum(0, ranking.bins().size());
  }

  public static void write(String title, EvaluationReport report, Path file) throws IOException {
    Evaluation result = report.result();
    List<Html> classes =
        result.classes().stream()
            .map(one ->
                Html.row(
                    one.label(),
                    one.rows(),
                    one.predicted() == 0 ? "-" : Html.percent(one.precision()),
                    one.rows() == 0 ? "-" : Html.percent(one.recall()),
                    Html.format("%.3f", one.f1())))
            .toList();
    Html.of(
            Html.table(
                List.of("Figure", "Value"),
                report.figures().entrySet().stream()
                    .map(figure -> Html.row(figure.getKey(), figure.getValue()))
                    .toList()),
            result
                .ranking()
                .map(ranking ->
                    new EvaluationPage(ranking)
                        .curves(result.classes().get(result.positive()).label()))
                .orElse(Html.of()),
            tag("h2", "Classes"),
            Html.table(List.of("Class", "Rows", "Precision", "Recall", "F1"), classes),
            ConfusionSection.of(result))
        .writePage(title, file);
  }

  private Html curves(String positive) {
    long negatives = all.rows() - all.positives();
    double[] recalls = along(cut -> (double) cut.truePositives() / all.positives());
    double[] precisions =
        along(cut -> (double) cut.truePositives() / (cut.truePositives() + cut.falsePositives()));
    precisions[0] = precisions[1];
    double share = (double) all.positives() / all.rows();
    return Html.of(
        tag("h2", "Curves for the class ", positive),
        tag(
            "p",
            "A dashed line shows what guessing would give, and for calibration what is ideal."),
        tag(
            "div class=row",
            new Plot(Axis.ofShares("False positive rate", 1), Axis.ofShares("Recall", 1))
                .guide(0, 1)
                .line("", along(cut -> (double) cut.falsePositives() / negatives), recalls)
                .figure(Html.format("ROC: area %.3f", ranking.auc())),
            new Plot(Axis.ofShares("Recall", 1), Axis.ofShares("Precision", 1))
                .guide(share, share)
                .line("", recalls, precisions)
                .figure(
                    Html.format("Precision and recall: average %.3f", ranking.averagePrecision())),
            calibration()),
        tag("h2", "Thresholds"),
        tag(
            "p",
            "What ",
            tag("code", "predict --threshold"),
            " would give on these rows. Choose one on data that you will not report a score on."),
        Html.table(
            List.of(
                "Threshold",
                "Rows flagged",
                "Right",
                "Wrong",
                "Missed",
                "Precision",
                "Recall",
                "F1",
                "Accuracy"),
            IntStream.of(THRESHOLDS).mapToObj(this::threshold).toList()));
  }

  /** A figure at each cut, after a 0 for flagging nothing. */
  private double[] along(ToDoubleFunction<Ranking.Cut> figure) {
    return DoubleStream.concat(DoubleStream.of(0), ranking.curve().stream().mapToDouble(figure))
        .toArray();
  }

  /**
   * Each point has about an equal share of the rows and the positive rows, as far as the bins
   * allow.
   */
  private Html calibration() {
    List<Ranking.Bin> points = new ArrayList<>();
    for (int from = 0, to = 1; to <= ranking.bins().size(); to++) {
      Ranking.Bin point = sum(from, to);
      double share = (double) point.rows() / all.rows() + point.expected() / all.expected();
      if (point.rows() > 0
          && (share >= 2.0 / CALIBRATION_POINTS || sum(to, ranking.bins().size()).rows() == 0)) {
        points.add(point);
        from = to;
      }
    }
    return new Plot(
            Axis.ofShares("Predicted probability", 1), Axis.ofShares("Share that is positive", 1))
        .guide(0, 1)
        .line(
            "",
            points.stream().mapToDouble(bin -> bin.expected() / bin.rows()).toArray(),
            points.stream().mapToDouble(bin -> (double) bin.positives() / bin.rows()).toArray())
        .figure("Calibration");
  }

  private Html threshold(int hundredths) {
    Ranking.Bin flagged = sum(hundredths, ranking.bins().size());
    long wrong = flagged.rows() - flagged.positives();
    long missed = all.positives() - flagged.positives();
    return Html.row(
        Html.format("%.2f", hundredths / 100.0),
        flagged.rows(),
        flagged.positives(),
        wrong,
        missed,
        flagged.rows() == 0 ? "-" : Html.percent((double) flagged.positives() / flagged.rows()),
        Html.percent((double) flagged.positives() / all.positives()),
        Html.format("%.3f", 2.0 * flagged.positives() / (flagged.rows() + all.positives())),
        Html.percent(1 - (double) (wrong + missed) / all.rows()));
  }

  private Ranking.Bin sum(int from, int to) {
    return ranking.bins().subList(from, to).stream()
        .reduce(
            new Ranking.Bin(0, 0, 0),
            (a, b) ->
                new Ranking.Bin(
                    a.rows() + b.rows(),
                    a.positives() + b.positives(),
                    a.expected() + b.expected()));
  }
}
