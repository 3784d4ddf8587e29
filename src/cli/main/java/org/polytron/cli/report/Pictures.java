package org.polytron.cli.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.IntBinaryOperator;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.polytron.io.AtomicFiles;

/** Pictures made pixel by pixel, which need no fonts, and the colours that all figures share. */
final class Pictures {
  static final Color BLUE = new Color(0x2166ac);
  static final Color ORANGE = new Color(0xd6601d);
  static final int WHITE = 0xffffff;

  static {
    System.setProperty("java.awt.headless", "true");
  }

  private Pictures() {}

  /** A picture whose pixel in column x and row y has the colour that the function gives. */
  static BufferedImage paint(int width, int height, IntBinaryOperator colour) {
    BufferedImage picture = blank(width, height);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        picture.setRGB(x, y, colour.applyAsInt(x, y));
      }
    }
    return picture;
  }

  static BufferedImage blank(int width, int height) {
    return new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
  }

  /** The colour that lies this share of the way from white to another. */
  static int tint(Color colour, double share) {
    int rgb = 0;
    for (int channel : new int[] {colour.getRed(), colour.getGreen(), colour.getBlue()}) {
      rgb = rgb << 8 | (int) Math.round(255 + Math.clamp(share, 0, 1) * (channel - 255));
    }
    return rgb;
  }

  /** A table's cell on a tinted ground. */
  static Html tintedCell(Color colour, double share, Object content) {
    return Html.tag(Html.format("td style=background:#%06x", tint(colour, 0.6 * share)), content);
  }

  static byte[] png(BufferedImage picture) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(picture, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static void write(BufferedImage picture, Path file) throws IOException {
    AtomicFiles.write(file, out -> out.write(png(picture)));
  }
}
