package org.polytron.checkout;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.polytron.testing.DocExamples;

/** Runs the Java examples of every page, except those that other modules' tests run. */
class DocumentedExamplesTest {
  private static final Set<Path> ELSEWHERE =
      Set.of(Path.of("docs/spark.md"), Path.of("docs/tribuo.md"), Path.of("docs/walkthroughs.md"));

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> top = Files.list(Path.of(""));
        Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page : Stream.concat(top, docs).sorted().toList()) {
        if (page.toString().endsWith(".md")
            && !ELSEWHERE.contains(page)
            && Files.readString(page).contains("```java")) {
          pages.add(page);
        }
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void compilesAndRuns(Path page, @TempDir Path scratch) throws Exception {
    DocExamples.run(page.toString(), scratch);
  }
}
