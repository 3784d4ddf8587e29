package org.polytron.checkout;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every package stays small enough to take in at a glance. */
class PackagesTest {
  private static final int MOST_FILES = 25;

  @ParameterizedTest
  @ValueSource(strings = {"src/core", "src/io", "src/cli", "src/tribuo", "src/spark", "jmh"})
  void noPackageHasTooManyFiles(String module) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(module, "main", "java"))) {
      Map<Path, Long> sizes =
          files
              .filter(file -> file.toString().endsWith(".java"))
              .collect(groupingBy(Path::getParent, counting()));
      assertThat(sizes.entrySet())
          .isNotEmpty()
          .filteredOn(size -> size.getValue() > MOST_FILES)
          .as("packages of over %d files", MOST_FILES)
          .isEmpty();
    }
  }
}
