package org.polytron.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.polytron.Family;
import org.polytron.data.Dataset;
import org.polytron.train.CceTrainer;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.LvqTrainer;

class ExplanationTest {
  private static double logOdds(Classifier model, double[] row, String label) {
    float[] probabilities = model.classScores(row);
    int k = model.labels().indexOf(label);
    return Math.log(probabilities[k] / probabilities[1 - k]);
  }

  @Test
  void isExactForALinearModel() {
    Dataset data = Family.LINE.draw(500, 3, 1);
    Classifier model =
        CceTrainer.builder()
            .candidates("linear")
            .members(1)
            .epochs(2)
            .temperature(2)
            .build()
            .fit(data);
    // Far out too, where the probability has long been 1.
    for (double distance : new double[] {1, 1000}) {
      double[] row = {distance, 0.5, -0.3};
      Explanation explanation = model.explain(row, 3);
      double mean =
          LongStream.range(0, data.rows()).mapToDouble(i -> data.row(i)[0]).average().orElseThrow();
      double slope =
          logOdds(model, new double[] {1, 0, 0}, "a") - logOdds(model, new double[3], "a");
      assertThat(explanation.label()).isEqualTo("a");
      assertThat(explanation.reasons().get(0).column()).isEqualTo("1");
      assertThat(explanation.reasons().get(0).effect() / (distance - mean))
          .isCloseTo(slope, within(1e-3 * slope));
    }
  }

  @Test
  void namesTheTrueCauseUnderTheDefaultRecipe() {
    Family causes = (random, x) -> Family.gaussian(random, x)[0] > 1.5 || Math.abs(x[1]) > 1.8;
    Classifier model = CceTrainer.builder().build().fit(causes.draw(3000, 8, 1));
    Dataset test = causes.draw(1000, 8, 2);
    List<Explanation> all = model.explain(test, 2);
    int[] caused =
        IntStream.range(0, all.size())
            .filter(i -> test.row(i)[0] > 1.5 != Math.abs(test.row(i)[1]) > 1.8)
            .toArray();
    long right =
        IntStream.of(caused)
            .filter(
                i -> all.get(i).reasons().get(0).column().equals(test.row(i)[0] > 1.5 ? "1" : "2"))
            .count();
    assertThat((double) right / caused.length).isGreaterThan(0.95);
    assertThat(model.explain(test.row(7), 2)).isEqualTo(all.get(7));
  }

  @Test
  void needsProbabilities() {
    Classifier model = LvqTrainer.builder().epochs(1).build().fit(Family.LINE.draw(50, 2, 1));
    assertThatThrownBy(() -> model.explain(new float[2], 1))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("no probabilities");
  }

  @Test
  void aGatedModelsEffectsAddUpToItsChangeInLogOdds() {
    Dataset data = Family.QUADRANTS.draw(2000, 3, 1);
    Classifier model =
        CceTrainer.builder().candidates("gated").members(1).bins(0).epochs(8).build().fit(data);
    double[] centre =
        IntStream.range(0, 3)
            .mapToDouble(j ->
                LongStream.range(0, data.rows())
                    .mapToDouble(i -> data.row(i)[j])
                    .average()
                    .orElseThrow())
            .toArray();
    double[] row = {1, 1.2, 0.5};
    Explanation explanation = model.explain(row, 3);
    double change = logOdds(model, row, "a") - logOdds(model, centre, "a");
    assertThat(explanation.reasons().get(2).column()).isEqualTo("3");
    // Five points stand for the whole way.
    assertThat(explanation.reasons().stream().mapToDouble(Explanation.Reason::effect).sum())
        .isCloseTo(change, within(0.15 * change));
  }
}
