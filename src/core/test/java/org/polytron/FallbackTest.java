package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.ChildJvm.VECTOR_MODULE;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/** Where vector code is missing or would crawl, the scalar kernels run, and one line says why. */
class FallbackTest {
  /** Prints the kernels' name and 1 x 3 + 2 x 4. */
  static final class Probe {
    public static void main(String[] args) {
      Matrix z = Matrix.zeros(1, 1);
      Kernels.fastest()
          .scores(
              Matrix.of(new float[] {1, 2}), Matrix.of(new float[] {3}, new float[] {4}), z, 0, 1);
      System.out.println(Kernels.fastest().name() + " " + z.get(0, 0));
    }
  }

  @Test
  void withoutTheModule() throws Exception {
    assertFallsBack("start Java with --add-modules jdk.incubator.vector");
  }

  @Test
  void withoutC2() throws Exception {
    assertFallsBack("C2 compiler is off", VECTOR_MODULE, "-XX:TieredStopAtLevel=1");
  }

  @Test
  @EnabledOnOs(architectures = {"amd64", "x86_64"})
  void withoutFusedMultiplyAdd() throws Exception {
    assertFallsBack("no fused multiply-add", VECTOR_MODULE, "-XX:-UseFMA");
  }

  @Test
  void scalarKernelsThatWereAskedForComeWithNoWarning() throws Exception {
    assertThat(ChildJvm.run(Probe.class, VECTOR_MODULE, "-Dpolytron.kernels=scalar"))
        .containsExactly("scalar 11.0");
  }

  private static void assertFallsBack(String cause, String... flags) throws Exception {
    List<String> lines = ChildJvm.run(Probe.class, flags);
    assertThat(lines).hasSize(2).endsWith("scalar 11.0");
    assertThat(lines.get(0)).startsWith("polytron: using the slow scalar kernels").contains(cause);
  }
}
