package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.polytron.cli.experiment.Toy;
import org.polytron.cli.experiment.ToyRuns;
import org.polytron.cli.experiment.Toys;
import org.polytron.data.Dataset;
import org.polytron.internal.net.Model;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;

/** The parts of the reproduction that show the toy problems. */
final class ToySections {
  static final int CURVES_WIDTH = 1050;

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
  static BufferedImage curves(Toys toys) {
    List<XYChart> charts = new ArrayList<>();
    for (Toy toy : Toy.values()) {
      XYChart chart = Charts.byEpoch(toy.title(), CURVES_WIDTH / Toy.values().length, 300);
      chart.setYAxisTitle("Error, %");
      chart.getStyler().setYAxisMin(-10.0).setYAxisMax(70.0);
      addCurve(chart, "CCE", Pictures.BLUE, toys.cce().get(toy.ordinal()));
      addCurve(chart, "AAMSE", Pictures.ORANGE, toys.aamse().get(toy.ordinal()));
      charts.add(chart);
    }
    return Charts.draw(charts);
  }

  private static void addCurve(XYChart chart, String name, Color colour, ToyRuns runs) {
    Charts.addLine(
        chart,
        name,
        colour,
        IntStream.rangeClosed(1, runs.errors().length).asDoubleStream().toArray(),
        Arrays.stream(runs.means()).map(share -> 100 * share).toArray(),
        Arrays.stream(runs.deviations()).map(share -> 100 * share).toArray());
  }

  static Html variants(Toys toys) {
    List<Html> rows = new ArrayList<>();
    toys.variants()
        .forEach(
            (variant, runs) ->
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
