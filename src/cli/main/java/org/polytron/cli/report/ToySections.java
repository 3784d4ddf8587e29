package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.polytron.cli.experiment.Toy;
import org.polytron.cli.experiment.ToyRuns;
import org.polytron.cli.experiment.Toys;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Model;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;

/** The parts of the reproduction that show the toy problems. */
final class ToySections {

  private static final List<String> PUBLISHED_CCE =
      List.of("100 solved", "100 solved", "93 solved, 2% error");
  private static final List<String> PUBLISHED_AAMSE = List.of("solved", "solved", "chance");
  private static final int REGION_PIXELS = 480;
  private static final float REGION_REACH = 2;

  private ToySections() {}

  static Html results(Toys toys) {
    List<Html> rows = new ArrayList<>();
    for (Toy toy : Toy.values()) {
      int t = toy.ordinal();
      rows.add(
          Html.row(
              toy.title(),
              outcome(toys.cce().get(t)),
              PUBLISHED_CCE.get(t),
              outcome(toys.aamse().get(t)),
              PUBLISHED_AAMSE.get(t),
              outcome(toys.diva().get(t))));
    }
    return Html.table(
        List.of(
            "Problem",
            "CCE, ours",
            "CCE, published",
            "AAMSE, ours",
            "AAMSE, published",
            "DIVA, ours"),
        rows);
  }

  private static String outcome(ToyRuns runs) {
    return Math.round(runs.solved() * ToyRuns.RUNS)
        + " solved, "
        + Html.percent(runs.error())
        + " error";
  }

  /** Figure 1 of both papers: the error after each epoch. */
  static Html curves(Toys toys) {
    List<Html> figures = new ArrayList<>();
    for (Toy toy : Toy.values()) {
      ToyRuns cce = toys.cce().get(toy.ordinal());
      Plot plot =
          new Plot(Plot.Axis.ofEpochs(cce.errors().length), Plot.Axis.ofShares("Error", 0.7));
      addCurve(plot, "CCE", cce);
      addCurve(plot, "AAMSE", toys.aamse().get(toy.ordinal()));
      figures.add(plot.figure(toy.title()));
    }
    return tag("div class=row", figures);
  }

  private static void addCurve(Plot plot, String name, ToyRuns runs) {
    double[] epochs = IntStream.rangeClosed(1, runs.errors().length).asDoubleStream().toArray();
    double[] means = runs.means();
    double[] lows = runs.deviations().clone();
    double[] highs = lows.clone();
    Arrays.setAll(lows, i -> Math.max(0, means[i] - lows[i]));
    Arrays.setAll(highs, i -> means[i] + highs[i]);
    plot.line(name, epochs, means).bars(epochs, lows, highs);
  }

  static Html variants(Toys toys) {
    List<Html> rows = new ArrayList<>();
    toys.variants()
        .forEach((variant, runs) ->
            rows.add(
                Html.row(
                    variant.randomStart() ? "random" : "zero",
                    variant.perRow() ? "per row" : "batch",
                    variant.outputs().name().toLowerCase(Locale.ROOT),
                    variant.connections().name().toLowerCase(Locale.ROOT),
                    variant.rate(),
                    outcome(runs.get(0)),
                    outcome(runs.get(1)),
                    outcome(runs.get(2)))));
    List<String> header =
        new ArrayList<>(List.of("Start", "Update", "Outputs", "Self-connections", "Rate"));
    Arrays.stream(Toy.values()).forEach(toy -> header.add(toy.title()));
    return tag("div class=tight", Html.table(header, rows));
  }

  static Html weights(Toys toys) {
    List<Html> problems = new ArrayList<>();
    for (Toy toy : Toy.values()) {
      Matrix weights = Model.of(toys.aamse().get(toy.ordinal()).model()).lead().layers().get(0);
      problems.add(
          tag(
              "div",
              Html.figure(channel(weights, 0), toy.title() + ", class 1"),
              Html.figure(channel(weights, 1), toy.title() + ", class 2")));
    }
    return tag("div class=\"row grid\"", problems);
  }

  private static Html channel(Matrix weights, int k) {
    int features = weights.rows() - 1;
    List<Html> rows = new ArrayList<>();
    for (int f = 0; f <= features; f++) {
      List<Html> cells = new ArrayList<>();
      for (int j = 0; j < features; j++) {
        float weight = weights.get(f, k * features + j);
        cells.add(
            Pictures.tintedCell(
                weight > 0 ? Pictures.BLUE : Pictures.ORANGE,
                2 * Math.abs(weight),
                Math.abs(weight) < 0.005 ? "0" : Html.format("%+.2f", weight)));
      }
      rows.add(tag("tr", tag("th", f < features ? "input " + (f + 1) : "bias"), cells));
    }
    return Html.table(
        IntStream.rangeClosed(0, features).mapToObj(j -> j == 0 ? "" : "output " + j).toList(),
        rows);
  }

  static Html regions(Toys toys) {
    return tag(
        "div class=row",
        region(toys.cce().get(0).model(), "CCE, two neurons a class"),
        region(toys.aamse().get(0).model(), "AAMSE"));
  }

  private static Html region(Classifier model, String caption) {
    Dataset xor = Toy.XOR.data();
    double[][] points =
        IntStream.range(0, (int) xor.rows()).mapToObj(xor::row).toArray(double[][]::new);
    BufferedImage picture =
        Pictures.paint(
            REGION_PIXELS,
            REGION_PIXELS,
            (x, y) -> {
              float[] input = {
                REGION_REACH * (2 * (x + 0.5f) / REGION_PIXELS - 1),
                REGION_REACH * (1 - 2 * (y + 0.25f) / REGION_PIXELS)
              };
              for (int i = 0; i < points.length; i++) {
                if (Math.abs(input[0] - points[i][0]) + Math.abs(input[1] - points[i][1]) < 0.14) {
                  return Pictures.tint(xor.classOf(i) == 0 ? Pictures.BLUE : Pictures.ORANGE, 1);
                }
              }
              return Pictures.tint(
                  model.predict(input).equals(model.labels().get(0))
                      ? Pictures.BLUE
                      : Pictures.ORANGE,
                  0.25);
            });
    return Html.figure(Html.image(picture, 280, "Decision regions on XOR"), caption);
  }
}
