package org.polytron.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/**
 * Compiles a page's Java examples, and runs them in this JVM, whose folder must be the checkout.
 * Each is a whole program, in a class named {@code Example}.
 */
public final class DocExamples {
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```java\\R(.*?)^ *```");

  private DocExamples() {}

  /** Runs every example of a page such as {@code docs/export.md}, and returns what they print. */
  public static String run(String page, Path scratch) throws Exception {
    List<String> examples =
        FENCE.matcher(Files.readString(Path.of(page))).results().map(m -> m.group(1)).toList();
    assertThat(examples).as("examples in " + page).isNotEmpty();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      for (String example : examples) {
        runOne(example, Files.createTempDirectory(scratch, "example"));
      }
    } finally {
      System.setOut(console);
    }
    return printed.toString(UTF_8);
  }

  private static void runOne(String example, Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Example.java"), example);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Method main = loader.loadClass("Example").getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[0]);
    }
  }
}
