package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs each complete Java example of the documents, except the adapters' own. */
class DocumentedExamplesTest {
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```java\\R(.*?)^ *```");
  private static final Pattern ADAPTER =
      Pattern.compile(
          "import (static )?org\\.(tribuo|apache\\.spark|polytron\\.(tribuo|spark))|import ai\\.onnxruntime");

  static List<Named<String>> examples() throws IOException {
    List<Named<String>> examples = new ArrayList<>();
    try (Stream<Path> top = Files.list(Run.ROOT);
        Stream<Path> docs = Files.list(Run.ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(top, docs)
              .filter(file -> file.toString().endsWith(".md"))
              .sorted()
              .toList()) {
        Matcher fence = FENCE.matcher(Files.readString(page));
        for (int number = 1; fence.find(); number++) {
          String code = fence.group(1);
          if (code.contains("void main()") && !ADAPTER.matcher(code).find()) {
            examples.add(Named.of(page.getFileName() + ", example " + number, code));
          }
        }
      }
    }
    return examples;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void compilesAndRuns(String code, @TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Example.java"), code);
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, "-proc:none", source.toString());
    assertThat(exit).as(messages.toString(UTF_8)).isZero();

    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader())) {
      Constructor<?> constructor = loader.loadClass("Example").getDeclaredConstructor();
      Method main = constructor.getDeclaringClass().getDeclaredMethod("main");
      constructor.setAccessible(true);
      main.setAccessible(true);
      main.invoke(constructor.newInstance());
    }
  }
}
