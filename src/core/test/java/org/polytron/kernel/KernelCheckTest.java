package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KernelCheckTest {
  @Test
  void theKernelsInUsePassInterpretedAndCompiled() {
    KernelCheck.Result result = KernelCheck.run();
    assertThat(result.passed()).as("%s", result).isTrue();
  }

  /**
   * The build names the widest kernels that each of its runs may get; a processor may offer less.
   */
  @Test
  void thisRunHasTheKernelsThatTheBuildAskedFor() {
    assertThat(Kernels.fastest().name()).matches(System.getProperty("polytron.expected", ".*"));
  }

  static Stream<String> primitives() {
    return Arrays.stream(Backend.class.getMethods())
        .map(Method::getName)
        .filter(name -> !name.equals("name"));
  }

  @ParameterizedTest
  @MethodSource("primitives")
  void aFaultInAnyPrimitiveFails(String broken) {
    Backend faulty =
        (Backend)
            Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) -> {
                  if (!method.getName().equals(broken)) {
                    return method.invoke(Backend.Chosen.REFERENCE, arguments);
                  }
                  return switch (broken) {
                    case "indexOf", "listNonZeros" -> 0;
                    default -> null;
                  };
                });
    assertThat(KernelCheck.run(new Kernels(faulty), 0).passed()).isFalse();
  }
}
