package org.polytron.cli.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.knowm.xchart.XYChart;
import org.polytron.train.Epoch;
import org.polytron.train.InvalidSettingException;

/** The plot of a run's loss, and of its validation loss and accuracy, against the epoch. */
public final class LearningCurve {
  private static final int WIDTH = 520;
  private static final int HEIGHT = 360;

  private LearningCurve() {}

  /** Refuses, before a run, a file that {@link #write} could not draw. */
  public static void check(Path file) {
    if (!endsIn(file, ".png") && !endsIn(file, ".html")) {
      throw new InvalidSettingException(
          "the learning curve's file: expected a name that ends in .png or .html, found " + file);
    }
    if (!Charts.hasFonts()) {
      throw new InvalidSettingException(Charts.NO_FONTS);
    }
  }

  /** Writes a PNG picture or an HTML page, as the file's name says. */
  public static void write(List<Epoch> epochs, Path file) throws IOException {
    check(file);
    XYChart loss = Charts.byEpoch("Loss", WIDTH, HEIGHT);
    XYChart accuracy = Charts.byEpoch("Accuracy, %", WIDTH, HEIGHT);
    List<XYChart> charts = new ArrayList<>(List.of(loss));
    add(loss, "Training", Pictures.BLUE, epochs, epoch -> OptionalDouble.of(epoch.loss()), 1);
    add(loss, "Validation", Pictures.ORANGE, epochs, Epoch::validationLoss, 1);
    add(accuracy, "Validation", Pictures.ORANGE, epochs, Epoch::validationAccuracy, 100);
    if (!accuracy.getSeriesMap().isEmpty()) {
      charts.add(accuracy);
    }
    BufferedImage picture = Charts.draw(charts);
    if (endsIn(file, ".png")) {
      Pictures.write(picture, file);
    } else {
      Html.image(picture, WIDTH * charts.size(), "Loss and accuracy by epoch")
          .writePage("Learning curve", file);
    }
  }

  private static void add(
      XYChart chart,
      String name,
      Color colour,
      List<Epoch> epochs,
      Function<Epoch, OptionalDouble> figure,
      double factor) {
    List<Epoch> known =
        epochs.stream()
            .filter(epoch -> Double.isFinite(figure.apply(epoch).orElse(Double.NaN)))
            .toList();
    if (!known.isEmpty()) {
      Charts.addLine(
          chart,
          name,
          colour,
          known.stream().mapToDouble(Epoch::number).toArray(),
          known.stream().mapToDouble(epoch -> factor * figure.apply(epoch).orElseThrow()).toArray(),
          null);
    }
  }

  private static boolean endsIn(Path file, String suffix) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
  }
}
