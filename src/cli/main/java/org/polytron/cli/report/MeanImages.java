package org.polytron.cli.report;

import java.awt.image.BufferedImage;
import java.util.Arrays;
import org.polytron.data.Schema;
import org.polytron.kernel.NeuronLayout;

/**
 * Draws the mean rows of neurons as images, on one grey scale from the lowest mean to the highest.
 */
final class MeanImages {
  private static final int GAP = 1;

  private final NeuronProfiles profiles;
  private final Schema.Image shape;
  private double low = Double.POSITIVE_INFINITY;
  private double high = Double.NEGATIVE_INFINITY;

  MeanImages(NeuronProfiles profiles, Schema.Image shape) {
    this.profiles = profiles;
    this.shape = shape;
    for (int n = 0; n < profiles.layout().neurons(); n++) {
      for (int f = 0; f < shape.features() && profiles.wins(n) > 0; f++) {
        low = Math.min(low, profiles.mean(n, f));
        high = Math.max(high, profiles.mean(n, f));
      }
    }
  }

  BufferedImage of(int neuron) {
    return Pictures.paint(shape.width(), shape.height(), (x, y) -> grey(neuron, x, y));
  }

  /** The paper's Figure 2: a column a class and a row a neuron, white where the neuron is dead. */
  BufferedImage montage(int zoom) {
    NeuronLayout layout = profiles.layout();
    int width = shape.width() + GAP;
    int height = shape.height() + GAP;
    int rows = Arrays.stream(layout.counts()).max().orElseThrow();
    return Pictures.paint(
        zoom * width * layout.classes(),
        zoom * height * rows,
        (column, row) -> {
          int x = column / zoom;
          int y = row / zoom;
          int neuron = layout.first(x / width) + y / height;
          boolean inside =
              x % width < shape.width()
                  && y % height < shape.height()
                  && y / height < layout.count(x / width);
          return inside && profiles.wins(neuron) > 0
              ? grey(neuron, x % width, y % height)
              : Pictures.WHITE;
        });
  }

  private int grey(int neuron, int x, int y) {
    return 0x010101
        * (int)
            Math.round(255 * (profiles.mean(neuron, y * shape.width() + x) - low) / (high - low));
  }
}
