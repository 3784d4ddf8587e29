package org.polytron.cli.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler.LegendLayout;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Charts against the epoch, drawn by XChart with no display. */
final class Charts {
  static final String NO_FONTS =
      "drawing a chart needs fonts, and Java finds none; install fontconfig and a font such as DejaVu Sans";

  /** Pixels to a point, for screens of high density. */
  static final int DENSITY = 2;

  private static final int MARKED_POINTS = 30;

  private Charts() {}

  /** Whether text can be drawn. Java reports missing fonts in several ways, some of them errors. */
  static boolean hasFonts() {
    Graphics2D probe = Pictures.blank(1, 1).createGraphics();
    try {
      return probe.getFontMetrics().stringWidth("0") > 0;
    } catch (RuntimeException | LinkageError | InternalError ignored) {
      return false;
    } finally {
      probe.dispose();
    }
  }

  static XYChart byEpoch(String title, int width, int height) {
    XYChart chart = new XYChart(width, height);
    chart.setTitle(title);
    chart.setXAxisTitle("Epoch");
    XYStyler style = chart.getStyler();
    Font plain = new Font(Font.SANS_SERIF, Font.PLAIN, 11);
    style.setChartBackgroundColor(Color.WHITE);
    style.setChartTitleFont(plain.deriveFont(Font.BOLD, 13f));
    style.setAxisTitleFont(plain).setAxisTickLabelsFont(plain).setLegendFont(plain);
    style
        .setLegendPosition(LegendPosition.OutsideS)
        .setLegendLayout(LegendLayout.Horizontal)
        .setLegendBorderColor(Color.WHITE);
    style.setPlotGridLinesColor(new Color(0xe6e9ef)).setPlotGridLinesStroke(new BasicStroke(1));
    style.setPlotBorderColor(new Color(0x9aa3b2));
    style.setErrorBarsColorSeriesColor(true).setLocale(Locale.ROOT).setMarkerSize(5);
    style.setXAxisMin(0.0);
    style.setXAxisTickMarkSpacingHint(60);
    return chart;
  }

  static void addLine(
      XYChart chart,
      String name,
      Color colour,
      double[] epochs,
      double[] values,
      double @Nullable [] bars) {
    XYSeries series = chart.addSeries(name, epochs, values, bars);
    series.setLineColor(colour).setLineWidth(1.6f);
    series.setMarkerColor(colour);
    series.setMarker(epochs.length <= MARKED_POINTS ? SeriesMarkers.CIRCLE : SeriesMarkers.NONE);
  }

  /** Charts of one size, side by side. */
  static BufferedImage draw(List<XYChart> charts) {
    int width = charts.get(0).getWidth();
    int height = charts.get(0).getHeight();
    BufferedImage picture = Pictures.blank(DENSITY * width * charts.size(), DENSITY * height);
    for (int i = 0; i < charts.size(); i++) {
      Graphics2D graphics = picture.createGraphics();
      graphics.scale(DENSITY, DENSITY);
      graphics.translate(i * width, 0);
      charts.get(i).paint(graphics, width, height);
      graphics.dispose();
    }
    return picture;
  }
}
