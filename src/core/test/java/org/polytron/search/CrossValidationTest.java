package org.polytron.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.model.Classifier;
import org.polytron.search.Score.Outcome;
import org.polytron.train.AamseTrainer;
import org.polytron.train.CceTrainer;
import org.polytron.train.Recipe;
import org.polytron.train.Trainer;

class CrossValidationTest {
  /** Noisy XOR. */
  static Dataset xor(int count) {
    Random random = new Random(1);
    float[][] rows = new float[count][];
    int[] labels = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = new float[] {(float) random.nextGaussian(), (float) random.nextGaussian()};
      labels[i] = rows[i][0] * rows[i][1] > 0 ? 1 : 0;
    }
    return Dataset.of(rows, labels);
  }

  /** Rows whose only feature is their number: 93 of class 0, 7 of class 1 and one of class 2. */
  private static Dataset numbered() {
    float[][] rows = new float[101][];
    int[] labels = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = new float[] {i};
      labels[i] = i < 93 ? 0 : i < 100 ? 1 : 2;
    }
    return Dataset.of(rows, labels);
  }

  private static List<Long> numbers(Dataset data) {
    return LongStream.range(0, data.rows()).mapToObj(i -> (long) data.row(i)[0]).toList();
  }

  private static Trainer cce(int neurons) {
    return CceTrainer.builder()
        .recipe(Recipe.PAPER)
        .neuronsPerClass(neurons)
        .rate(1)
        .epochs(20)
        .threads(1)
        .build();
  }

  @Test
  void foldsShareOutEachClassAndHoldEachRowOutOnce() {
    Folds folds = Folds.stratified(numbered(), 5, 3);
    List<Long> heldOut = new ArrayList<>();
    for (int fold = 0; fold < 5; fold++) {
      Dataset validation = folds.validation(fold);
      assertThat(validation.rows()).isEqualTo(20);
      assertThat(validation.classCounts()[1]).isBetween(1L, 2L);
      assertThat(numbers(folds.training(fold)))
          .hasSize(81)
          .doesNotHaveDuplicates()
          .contains(100L)
          .doesNotContainAnyElementsOf(numbers(validation));
      heldOut.addAll(numbers(validation));
    }
    assertThat(heldOut).hasSize(100).doesNotHaveDuplicates();
    assertThat(numbers(Folds.stratified(numbered(), 5, 4).validation(0)))
        .isNotEqualTo(numbers(folds.validation(0)));
  }

  @Test
  void fewRowsMakeFewerFolds() {
    assertThat(Folds.stratified(numbered().select(0, 1, 2, 100), 5, 0).count()).isEqualTo(3);
    assertThatThrownBy(() -> Folds.stratified(numbered().select(0, 100), 5, 0))
        .isInstanceOf(InvalidDataException.class);
  }

  @Test
  void scalingIsFittedInsideEachFold() {
    Dataset data = xor(100);
    Folds folds = Folds.stratified(data, 2, 0);
    List<Scaling> fitted = new CopyOnWriteArrayList<>();
    Trainer watched =
        rows -> {
          Classifier model = cce(1).fit(rows);
          fitted.add(Parts.scaling(model));
          return model;
        };
    new CrossValidation(folds, 2).score(List.of(watched));
    assertThat(fitted)
        .containsExactlyInAnyOrder(
            ScalingFitter.fit(Scale.MAX, new ColumnStatistics(folds.training(0))),
            ScalingFitter.fit(Scale.MAX, new ColumnStatistics(folds.training(1))))
        .doesNotHaveDuplicates();
  }

  @Test
  void aDivergingCandidateLosesAndTheThreadsChangeNoScore() {
    Folds folds = Folds.stratified(xor(300), 5, 0);
    List<Trainer> candidates =
        List.of(AamseTrainer.builder().rate(100).threads(1).build(), cce(1), cce(4));
    List<Score> scores = new CrossValidation(folds, 3).score(candidates);

    assertThat(scores)
        .extracting(Score::outcome)
        .containsExactly(Outcome.DIVERGED, Outcome.SCORED, Outcome.SCORED);
    assertThat(scores).isSortedAccordingTo(Score.BEST_FIRST.reversed());
    assertThat(scores.getLast().accuracy()).isGreaterThan(0.9);
    assertThat(new CrossValidation(folds, 1).score(candidates))
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("seconds")
        .isEqualTo(scores);
  }
}
