package org.polytron.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.polytron.internal.math.Maths;

/** A small line chart as SVG, which needs no fonts where it is made. */
final class Plot {
  private static final int WIDTH = 320;
  private static final int HEIGHT = 250;
  private static final int LEFT = 52;
  private static final int RIGHT = WIDTH - 18;
  private static final int TOP = 10;
  private static final int BOTTOM = HEIGHT - 40;
  private static final int TICKS = 4;

  /** The most lines that have a colour of their own in the style sheet. */
  static final int COLOURS = 5;

  /** A range of values, and how they are written. */
  record Axis(String name, double low, double high, DoubleFunction<String> label) {
    /** An axis of shares, from 0 to a round number that takes in the highest. */
    static Axis ofShares(String name, double highest) {
      double high =
          DoubleStream.of(0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8)
              .filter(top -> top >= highest)
              .findFirst()
              .orElse(1);
      return new Axis(
          name,
          0,
          high,
          value -> Maths.round(100 * value, 3).stripTrailingZeros().toPlainString() + "%");
    }

    /** An axis of epochs, from 0 to a number that its ticks divide. */
    static Axis ofEpochs(int last) {
      return new Axis(
          "Epoch",
          0,
          Math.ceilDiv(Math.max(1, last), TICKS) * TICKS,
          value -> Long.toString(Math.round(value)));
    }

    /** An axis from 0 to a little above the highest value. */
    static Axis upTo(String name, double highest) {
      double tick = highest > 0 ? Maths.round(1.05 * highest / TICKS, 2).doubleValue() : 1;
      return new Axis(
          name,
          0,
          TICKS * tick,
          value -> Maths.round(value, 3).stripTrailingZeros().toPlainString());
    }

    double at(double value, int from, int to) {
      return from + (to - from) * (value - low) / (high - low);
    }
  }

  private final Axis across;
  private final Axis up;
  private final List<Html> marks = new ArrayList<>();
  private final List<Html> legend = new ArrayList<>();

  Plot(Axis across, Axis up) {
    this.across = across;
    this.up = up;
    for (int tick = 0; tick <= TICKS; tick++) {
      double x = across.low + (across.high - across.low) * tick / TICKS;
      double y = up.low + (up.high - up.low) * tick / TICKS;
      add("rule", new double[] {x, x}, new double[] {up.low, up.high});
      add("rule", new double[] {across.low, across.high}, new double[] {y, y});
      text(across.at(x, LEFT, RIGHT), BOTTOM + 15, "text-anchor=middle", across.label.apply(x));
      text(LEFT - 5, up.at(y, BOTTOM, TOP) + 4, "text-anchor=end", up.label.apply(y));
    }
    text((LEFT + RIGHT) / 2.0, HEIGHT - 6, "text-anchor=middle", across.name);
    text(-(TOP + BOTTOM) / 2.0, 11, "text-anchor=middle transform=rotate(-90)", up.name);
  }

  /** Adds a line, which the legend names unless its name is empty. */
  Plot line(String name, double[] xs, double[] ys) {
    String colour = "line" + legend.size();
    legend.add(
        name.isEmpty() ? Html.of() : Html.of(Html.tag("span class=" + colour, "━ "), name, " "));
    return add(colour, xs, ys);
  }

  /** Adds a dashed line between two heights, for what chance or a perfect model would give. */
  Plot guide(double left, double right) {
    return add("guide", new double[] {across.low, across.high}, new double[] {left, right});
  }

  private Plot add(String style, double[] xs, double[] ys) {
    String points =
        IntStream.range(0, xs.length)
            .mapToObj(i ->
                Html.format("%.1f,%.1f", across.at(xs[i], LEFT, RIGHT), up.at(ys[i], BOTTOM, TOP)))
            .collect(Collectors.joining(" "));
    marks.add(Html.tag("polyline class=" + style + " points='" + points + "'"));
    return this;
  }

  private void text(double x, double y, String attributes, String content) {
    marks.add(Html.tag(Html.format("text x=%.1f y=%.1f %s", x, y, attributes), content));
  }

  /** Adds a thin upright line at each place, in the colour of the last line. */
  Plot bars(double[] xs, double[] lows, double[] highs) {
    for (int i = 0; i < xs.length; i++) {
      add(
          "'whisker line" + (legend.size() - 1) + "'",
          new double[] {xs[i], xs[i]},
          new double[] {lows[i], highs[i]});
    }
    return this;
  }

  Html figure(String title) {
    return Html.tag(
        "figure class=plot",
        Html.tag("figcaption", Html.tag("b", title)),
        Html.tag(
            "svg role=img viewBox='0 0 " + WIDTH + " " + HEIGHT + "'",
            Html.tag("title", title),
            marks),
        Html.tag("small", legend));
  }
}
