package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.util.List;
import org.polytron.model.Classifier;

/** Each column's importance, and what the model has learnt of the most important. */
final class ColumnsSection {
  private static final int MOST_LISTED = 30;
  private static final int MOST_DRAWN = 12;
  private static final int MOST_WORDS = 8;
  private static final int MOST_LABELS = 200;

  private ColumnsSection() {}

  static Html of(Classifier model, Importance importance) {
    List<Integer> ranked = importance.ranked();
    if (ranked.isEmpty()) {
      return Html.of();
    }
    List<Html> rows =
        ranked.stream()
            .limit(MOST_LISTED)
            .map(column ->
                Html.row(
                    importance.groups.column(column).name(),
                    Html.bar(
                        importance.of(column) / importance.of(ranked.get(0)),
                        Html.format("%.3f", importance.of(column)))))
            .toList();
    Dependence dependence = new Dependence(model, importance);
    List<Html> figures =
        ranked.stream()
            .limit(MOST_DRAWN)
            .flatMap(column -> dependence.of(column).stream())
            .toList();
    return Html.of(
        tag("h2", "Columns"),
        tag(
            "p",
            "A column's importance is how far it moves the log odds of a row's predicted label, on average over "
                + importance.sample.rows()
                + " rows.",
            ranked.size() > MOST_LISTED
                ? " The first " + MOST_LISTED + " of " + ranked.size() + " are shown."
                : ""),
        tag("div class=importance", Html.table(List.of("Column", "Importance"), rows)),
        figures.isEmpty()
            ? Html.of()
            : Html.of(
                tag("h3", "What the model has learnt"),
                tag(
                    "p",
                    "The mean probability of some rows when all are given the same cell. Of many classes, those that move most are shown."),
                tag("div class=row", figures)),
        ranked.stream()
            .limit(MOST_DRAWN)
            .map(column -> words(importance, importance.groups.column(column).name()))
            .toList());
  }

  private static Html words(Importance importance, String column) {
    List<Html> rows =
        importance.words(column, MOST_WORDS).entrySet().stream()
            .limit(MOST_LABELS)
            .map(label -> Html.row(label.getKey(), String.join(" · ", label.getValue())))
            .toList();
    return rows.isEmpty()
        ? Html.of()
        : Html.of(
            tag("h3", "The words of ", column, " that do most for each label"),
            tag("div class=words", Html.table(List.of("Label", "Words"), rows)));
  }
}
