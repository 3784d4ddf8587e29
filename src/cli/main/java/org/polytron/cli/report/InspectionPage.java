package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.predict.Model;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;

/** The page of {@code inspect}: the paper's Figure 2 for any model. */
public final class InspectionPage {
  /** A page with more neurons than this is slow to open, so each class shows its busiest. */
  private static final int MOST_CARDS = 3000;

  private static final int MOST_OPEN_CLASSES = 30;
  private static final int TELLING_FEATURES = 5;
  private static final int MOST_LISTED = 20;
  private static final int LABELS_A_CARD = 3;
  private static final int IMAGE_WIDTH = 84;

  private final NeuronProfiles profiles;
  private final Classifier model;
  private final NeuronLayout layout;
  private final @Nullable MeanImages images;
  private final List<String> names;

  /** With a shape, mean rows are drawn as images. */
  public InspectionPage(NeuronProfiles profiles, Schema.@Nullable Image shape) {
    this.profiles = profiles;
    this.model = profiles.model();
    this.layout = profiles.layout();
    this.images = shape == null ? null : new MeanImages(profiles, shape);
    this.names = model.schema().featureNames();
  }

  /**
   * Writes the page. Data with no labels has no evaluation, and a model with no probabilities no
   * importance.
   */
  public void write(
      String title, @Nullable Evaluation evaluation, @Nullable Importance importance, Path file)
      throws IOException {
    int shown = Math.min(layout.classes(), MOST_CARDS);
    Html summary =
        Html.table(
            List.of("Method", "Features", "Classes", "Neurons", "Dead neurons", "Rows", "Accuracy"),
            List.of(
                Html.row(
                    model.method(),
                    names.size(),
                    layout.classes(),
                    Model.of(model).lead().layout().neurons(),
                    profiles.dead(),
                    profiles.rows(),
                    evaluation == null
                        ? "no labels"
                        : Html.format("%.2f%%", 100 * evaluation.accuracy()))));
    Html.of(
            summary,
            importance == null ? Html.of() : ColumnsSection.of(model, importance),
            tag("h2", "Neurons"),
            tag(
                "p",
                explanation(),
                shown < layout.classes() ? " The first " + shown + " classes are shown." : ""),
            IntStream.range(0, shown).mapToObj(k -> section(k, MOST_CARDS / shown)).toList(),
            evaluation == null ? Html.of() : ConfusionSection.of(evaluation))
        .writePage(title, file);
  }

  private String explanation() {
    String winning =
        model.method().reconstructs()
            ? model.method()
                + "'s neurons do not compete, so each class is shown as one, with the rows that it reconstructs best."
            : "A neuron wins the rows that it scores highest, and is dead if it wins none.";
    int members = Model.of(model).members().size();
    return (members > 1
            ? "These are the neurons of the weightiest of the model's " + members + " members. "
            : "")
        + winning
        + " Its bars are the true classes of those rows."
        + (images == null
            ? " Each card lists the features whose mean in those rows lies the most standard deviations from that of all rows."
            : " Each picture is the mean of those rows.");
  }

  private Html section(int k, int mostCards) {
    int[] live = profiles.live(k);
    int[] dead =
        IntStream.range(layout.first(k), layout.first(k + 1))
            .filter(n -> profiles.wins(n) == 0)
            .toArray();
    long wins = Arrays.stream(live).mapToLong(profiles::wins).sum();
    List<String> notes = new ArrayList<>();
    if (live.length > mostCards) {
      notes.add("The busiest " + mostCards + " of " + live.length + " are shown.");
    }
    if (dead.length > 0) {
      notes.add(
          "Dead: "
              + Arrays.stream(dead)
                  .limit(MOST_LISTED)
                  .mapToObj(n -> Integer.toString(n - layout.first(k) + 1))
                  .collect(Collectors.joining(", "))
              + (dead.length > MOST_LISTED
                  ? " and " + (dead.length - MOST_LISTED) + " more."
                  : "."));
    }
    return tag(
        layout.classes() <= MOST_OPEN_CLASSES ? "details open" : "details",
        tag(
            "summary",
            "Class ",
            model.labels().get(k),
            " ",
            tag(
                "small",
                "wins "
                    + wins
                    + " rows with "
                    + live.length
                    + " of "
                    + layout.count(k)
                    + " neurons")),
        tag(
            "div class=cards",
            Arrays.stream(live)
                .limit(mostCards)
                .mapToObj(n -> card(n, n - layout.first(k) + 1))
                .toList()),
        tag("small", String.join(" ", notes)));
  }

  private Html card(int neuron, int number) {
    double share = (double) profiles.wins(neuron) / profiles.rows();
    Html caption =
        tag(
            "figcaption",
            tag("b", "#" + number),
            Html.format(" wins %.2f%%", 100 * share),
            tag("div", profiles.wins(neuron), profiles.wins(neuron) == 1 ? " row" : " rows"),
            profiles.labels(neuron).stream()
                .limit(LABELS_A_CARD)
                .map(label ->
                    Html.bar(
                        (double) label.getValue() / profiles.wins(neuron),
                        Html.format("%.0f%% ", 100.0 * label.getValue() / profiles.wins(neuron))
                            + label.getKey()))
                .toList());
    if (images != null) {
      return tag(
          "figure",
          caption,
          Html.image(images.of(neuron), IMAGE_WIDTH, "The mean row of neuron " + number));
    }
    List<Html> rows =
        Arrays.stream(profiles.telling(neuron, TELLING_FEATURES))
            .mapToObj(f ->
                Html.row(
                    names.get(f),
                    rounded(profiles.mean(neuron, f), profiles.mean(f)),
                    rounded(profiles.mean(f), profiles.mean(neuron, f))))
            .toList();
    return tag("figure", caption, Html.table(List.of("Feature", "Here", "All"), rows));
  }

  /** Three digits, or as many more as tell the value from the other. */
  private static String rounded(double value, double other) {
    int digits =
        3
            + (int)
                Math.clamp(
                    Math.log10(
                        Math.abs(value) / Math.max(Math.abs(value - other), Double.MIN_NORMAL)),
                    0,
                    12);
    return BigDecimal.valueOf(value)
        .round(new MathContext(digits))
        .stripTrailingZeros()
        .toPlainString();
  }
}
