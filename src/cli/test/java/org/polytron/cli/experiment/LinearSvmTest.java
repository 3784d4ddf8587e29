package org.polytron.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;

class LinearSvmTest {
  private static final float[][] ROWS = {{5, 1}, {6, 1}, {1, 1}, {2, 1}, {3, 9}, {4, 9}};
  private static final String[] LABELS = {"c", "c", "a", "a", "b", "b"};
  private static final Dataset DATA = Dataset.of(ROWS, LABELS);

  @Test
  void theLayerPredictsAsTheSvmDoesInAnyOrderOfClasses() {
    LinearSvm svm = new LinearSvm(100, Scale.MINMAX, true);
    assertThat(svm.fit(DATA).predict(ROWS)).isEqualTo(LABELS);
    assertThat(svm.fit(DATA.select(0, 1, 2, 3)).predict(ROWS))
        .startsWith("c", "c", "a", "a")
        .doesNotContain("b");
  }

  @Test
  void withoutABiasItsBorderPassesThroughZero() {
    Dataset line = Dataset.of(new float[][] {{1}, {2}, {5}, {6}}, new int[] {0, 0, 1, 1});
    assertThat(new LinearSvm(100, Scale.MAX, true).fit(line).evaluate(line).accuracy())
        .isEqualTo(1);
    assertThat(new LinearSvm(100, Scale.MAX, false).fit(line).evaluate(line).accuracy())
        .isEqualTo(0.5);
  }
}
