package org.polytron.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The public data sets, which are not part of the checkout. */
public final class PublicData {
  private PublicData() {}

  /** A file such as {@code letter/train.libsvm.xz}. Where it is absent, the test is skipped. */
  public static Path file(String name) {
    Path file = Path.of(System.getProperty("polytron.data"), name);
    assumeTrue(Files.exists(file), () -> file + " is absent");
    return file;
  }
}
