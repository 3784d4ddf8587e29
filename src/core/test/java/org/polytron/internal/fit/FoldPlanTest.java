package org.polytron.internal.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.polytron.Blobs;
import org.polytron.data.Dataset;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;

class FoldPlanTest {
  private static final int ROWS = 600;
  private static final Dataset DATA = Blobs.of(ROWS, 3, 1).data();

  @Test
  void eachRowIsHeldOutOnceAndTrainedOnOtherwise() {
    FoldPlan plan = plan(DATA, 0);
    int[] folds = foldOfEachRow(plan);
    for (int fold = 0; fold < 5; fold++) {
      int held = fold;
      assertThat(LongStream.range(0, ROWS - plan.size(fold)).map(plan.otherRows(fold)).toArray())
          .containsExactlyInAnyOrder(
              LongStream.range(0, ROWS).filter(row -> folds[(int) row] != held).toArray());
    }
  }

  @Test
  void foldsAreStratifiedAndShuffledByTheSeed() {
    int[] folds = foldOfEachRow(plan(DATA, 0));
    int[] counts = new int[5 * Blobs.CLASSES];
    IntStream.range(0, ROWS).forEach(row -> counts[5 * DATA.classOf(row) + folds[row]]++);
    assertThat(counts).containsOnly(ROWS / counts.length);
    assertThat(foldOfEachRow(plan(DATA, 1))).isNotEqualTo(folds);
  }

  @Test
  void identicalRowsShareAFold() {
    int[] folds = foldOfEachRow(plan(DATA.select(ROWS, row -> row % 200), 0));
    assertThat(IntStream.range(0, ROWS)).allMatch(row -> folds[row] == folds[row % 200]);
  }

  @Test
  void theRowsOfAGroupShareAFold() {
    int[] folds =
        foldOfEachRow(
            plan(DATA.withGroups(IntStream.range(0, ROWS).map(row -> row / 10).toArray()), 0));
    assertThat(IntStream.range(0, ROWS)).allMatch(row -> folds[row] == folds[row / 10 * 10]);
  }

  @Test
  void aFewPatternsThatRecurAreInEveryFold() {
    int[] folds = foldOfEachRow(plan(DATA.select(ROWS, row -> row % 4), 0));
    assertThat(IntStream.range(0, ROWS / 4).map(i -> folds[4 * i]).distinct()).hasSize(5);
  }

  private static FoldPlan plan(Dataset data, long seed) {
    return new RunData(data, null, 1)
        .plan(
            Settings.paper(Method.CCE)
                .with(Setting.FOLDS, 5)
                .with(Setting.MEMBERS, 5)
                .with(Setting.SEED, seed));
  }

  private static int[] foldOfEachRow(FoldPlan plan) {
    int[] folds = new int[ROWS];
    Arrays.fill(folds, -1);
    for (int fold = 0; fold < plan.count(); fold++) {
      for (int i = 0; i < plan.size(fold); i++) {
        int row = (int) plan.heldRows(fold).applyAsLong(i);
        assertThat(folds[row]).isEqualTo(-1);
        folds[row] = fold;
      }
    }
    assertThat(folds).doesNotContain(-1);
    return folds;
  }
}
