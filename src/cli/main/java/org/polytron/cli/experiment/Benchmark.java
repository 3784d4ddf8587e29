package org.polytron.cli.experiment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.polytron.train.InvalidSettingException;

/**
 * A row of the CCE paper's Table 1, and the folder that holds its data.
 *
 * @param comparable whether the folder holds the data that the paper used
 * @param published the test accuracy in percent of each {@link Contender}
 */
public record Benchmark(String folder, String title, boolean comparable, List<Double> published) {
  private static final List<Double> SENSORLESS = List.of(41.96, 55.19, 83.52, 89.91, 95.63);

  /** In the paper's order. */
  public static final List<Benchmark> ALL =
      List.of(
          new Benchmark("letter", "Letter", true, List.of(82.66, 63.24, 82.26, 77.54, 91.40)),
          new Benchmark("mnist", "MNIST", true, List.of(93.32, 91.95, 82.12, 92.28, 96.51)),
          new Benchmark("pendigits", "Pendigits", true, List.of(96.08, 87.28, 95.20, 92.85, 97.54)),
          new Benchmark("sensorless", "Sensorless", true, SENSORLESS),
          new Benchmark("usps", "USPS", true, List.of(93.27, 91.53, 92.18, 91.28, 92.68)),
          new Benchmark("vowel", "Vowel", true, List.of(44.16, 31.39, 20.13, 47.40, 50.65)),
          new Benchmark("sensorless-subset", "Sensorless subset", false, SENSORLESS));

  public double published(Contender contender) {
    return published.get(contender.ordinal());
  }

  /**
   * This set's training file under a root: {@code train.*}, or IDX images {@code train-images*}.
   */
  public Path trainFile(Path root) throws IOException {
    return file(root.resolve(folder), "train.", "train-images");
  }

  /** Its test file: {@code test.*}, or {@code t10k-images*}. */
  public Path testFile(Path root) throws IOException {
    return file(root.resolve(folder), "test.", "t10k-images");
  }

  private static Path file(Path folder, String plain, String images) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> found =
          files
              .filter(file ->
                  Stream.of(plain, images).anyMatch(file.getFileName().toString()::startsWith))
              .sorted()
              .toList();
      if (found.size() != 1) {
        throw new InvalidSettingException(
            folder
                + ": expected one file named "
                + plain
                + "* or "
                + images
                + "*, found "
                + (found.isEmpty() ? "none" : found));
      }
      return found.get(0);
    }
  }
}
