package org.polytron.cli.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.polytron.train.Epoch;

/** The page of a run's loss, and of its validation loss and accuracy, against the epoch. */
public final class LearningCurve {
  private LearningCurve() {}

  public static void write(List<Epoch> epochs, Path file) throws IOException {
    Line training = Line.of(epochs, epoch -> OptionalDouble.of(epoch.loss()));
    Line validation = Line.of(epochs, Epoch::validationLoss);
    Line accuracy = Line.of(epochs, Epoch::validationAccuracy);
    Plot.Axis across = Plot.Axis.ofEpochs(epochs.size());
    Plot losses =
        new Plot(
            across, Plot.Axis.upTo("Loss", Math.max(training.highest(), validation.highest())));
    training.addTo(losses, "Training");
    validation.addTo(losses, "Validation");
    List<Html> figures = new ArrayList<>(List.of(losses.figure("Loss")));
    if (accuracy.values.length > 0) {
      Plot shares = new Plot(across, Plot.Axis.ofShares("Accuracy", accuracy.highest()));
      accuracy.addTo(shares, "");
      figures.add(shares.figure("Validation accuracy"));
    }
    Html.tag("div class=row", figures).writePage("Learning curve", file);
  }

  /** One figure, in the epochs that have it. */
  private record Line(double[] epochs, double[] values) {
    static Line of(List<Epoch> all, Function<Epoch, OptionalDouble> figure) {
      List<Epoch> known =
          all.stream()
              .filter(epoch -> Double.isFinite(figure.apply(epoch).orElse(Double.NaN)))
              .toList();
      return new Line(
          known.stream().mapToDouble(Epoch::number).toArray(),
          known.stream().mapToDouble(epoch -> figure.apply(epoch).orElseThrow()).toArray());
    }

    double highest() {
      return Arrays.stream(values).max().orElse(0);
    }

    void addTo(Plot plot, String name) {
      if (values.length > 0) {
        plot.line(name, epochs, values);
      }
    }
  }
}
