package org.polytron.checkout;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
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

  /**
   * A public package may hand its work to internal ones that use its types. No other import may
   * close a cycle.
   */
  @Test
  void packagesDependOneWay() throws IOException {
    Pattern imported = Pattern.compile("(?m)^import (?:static )?(org\\.polytron[a-z.]*)\\.[A-Z]");
    Map<String, Set<String>> uses = new TreeMap<>();
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*main.java.org.*\\.java")).toList()) {
        String own =
            file.getParent().toString().replaceAll(".*main.java.", "").replaceAll("[/\\\\]", ".");
        imported
            .matcher(Files.readString(file))
            .results()
            .map(match -> match.group(1))
            .filter(other ->
                !other.equals(own) && (own.contains(".internal") || !other.contains(".internal")))
            .forEach(other -> uses.computeIfAbsent(own, _ -> new TreeSet<>()).add(other));
      }
    }
    assertThat(uses).hasSizeGreaterThan(20);
    for (int before = 0; before != uses.size(); ) {
      before = uses.size();
      uses.values().removeIf(used -> Collections.disjoint(used, uses.keySet()));
    }
    assertThat(uses).as("packages in a cycle, or above one").isEmpty();
  }
}
