package org.polytron.internal.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.polytron.model.Ranking;

class RankCountsTest {
  @Test
  void equalsTheDefinitionsOnTiedScores() {
    Random random = new Random(1);
    float[] scores = new float[400];
    boolean[] positive = new boolean[scores.length];
    RankCounts[] halves = {new RankCounts(), new RankCounts()};
    for (int i = 0; i < scores.length; i++) {
      scores[i] = random.nextInt(21) / 20f;
      positive[i] = random.nextFloat() < scores[i];
      halves[i % 2].add(scores[i], positive[i]);
    }
    halves[0].add(halves[1]);
    int[] all = IntStream.range(0, scores.length).toArray();
    double auc =
        IntStream.of(all)
            .filter(i -> positive[i])
            .mapToDouble(i ->
                IntStream.of(all)
                    .filter(j -> !positive[j])
                    .mapToDouble(j -> (1 + Math.signum(scores[i] - scores[j])) / 2)
                    .average()
                    .orElseThrow())
            .average()
            .orElseThrow();
    double precision =
        IntStream.of(all)
            .filter(i -> positive[i])
            .mapToDouble(i ->
                IntStream.of(all)
                    .filter(j -> scores[j] >= scores[i])
                    .map(j -> positive[j] ? 1 : 0)
                    .average()
                    .orElseThrow())
            .average()
            .orElseThrow();
    Ranking ranking = halves[0].result().orElseThrow();
    assertThat(ranking.auc()).isCloseTo(auc, within(1e-12));
    assertThat(ranking.averagePrecision()).isCloseTo(precision, within(1e-12));
    assertThat(ranking.bins().get(70).rows())
        .isEqualTo(IntStream.of(all).filter(i -> scores[i] == 0.7f).count());
  }

  @Test
  void staysClosePastItsBound() {
    Random random = new Random(1);
    RankCounts counts = new RankCounts();
    for (int i = 0; i < 3_000_000; i++) {
      float score = random.nextFloat();
      counts.add(score, random.nextFloat() < score);
    }
    Ranking ranking = counts.result().orElseThrow();
    assertThat(ranking.auc()).isCloseTo(5 / 6.0, within(1e-3));
    assertThat(ranking.curve()).hasSizeBetween(1000, 2002);
    assertThat(new RankCounts().result()).isEmpty();
  }
}
