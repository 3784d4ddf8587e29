package org.polytron.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;

class StretchesTest {
  @Test
  void eachSplitHoldsOutAStretchOfEachClassFromTheEnd() {
    List<Split> splits = Stretches.of(numbered(20, i -> i / 10), 20, 4, 5, 0);
    assertThat(splits).hasSize(5);
    for (int i = 0; i < 5; i++) {
      List<Integer> held = numbers(splits.get(i).validation());
      assertThat(held).containsExactly(8 - 2 * i, 9 - 2 * i, 18 - 2 * i, 19 - 2 * i);
      assertThat(numbers(splits.get(i).training())).hasSize(16).doesNotContainAnyElementsOf(held);
    }
  }

  @Test
  void aClassOfTwoRowsAlwaysKeepsOneForTraining() {
    for (Split split : Stretches.of(numbered(40, i -> i / 2), 40, 8, 5, 0)) {
      assertThat(split.training().classCounts()).doesNotContain(0);
    }
  }

  @Test
  void aSampleIsSpreadOverASortedFile() {
    Split split = Stretches.of(numbered(1000, i -> i / 500), 100, 20, 1, 0).get(0);
    assertThat(split.training().classCounts()).containsExactly(40, 40);
    assertThat(numbers(split.validation())).hasSize(20).allMatch(row -> row % 500 >= 400);
  }

  private static Dataset numbered(int count, IntUnaryOperator label) {
    float[][] rows = new float[count][];
    Arrays.setAll(rows, i -> new float[] {i});
    return Dataset.of(rows, IntStream.range(0, count).map(label).toArray());
  }

  private static List<Integer> numbers(Dataset data) {
    return LongStream.range(0, data.rows()).mapToObj(i -> (int) data.row(i)[0]).toList();
  }
}
