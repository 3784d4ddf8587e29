package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.kernel.Matrix;

/** A matrix's rows start whole cache lines into their array, whatever the size of its header. */
class AlignmentTest {
  public static void main(String[] args) throws ReflectiveOperationException {
    int header = Class.forName("sun.misc.Unsafe").getField("ARRAY_FLOAT_BASE_OFFSET").getInt(null);
    System.out.println((header + Float.BYTES * Matrix.zeros(2, 5).offset(1)) % 64);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseCompactObjectHeaders",
        "-XX:-UseCompactObjectHeaders",
        "-XX:-UseCompressedClassPointers"
      })
  void rowsStartOnCacheLines(String layout) throws Exception {
    assertThat(
            ChildJvm.run(
                AlignmentTest.class, "-XX:+IgnoreUnrecognizedVMOptions", "-Xshare:off", layout))
        .endsWith("0");
  }
}
