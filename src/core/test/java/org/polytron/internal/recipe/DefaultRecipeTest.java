package org.polytron.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.Family.LINE;
import static org.polytron.Family.QUADRANTS;
import static org.polytron.Family.WORDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Family;
import org.polytron.Listeners;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.model.Classifier;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.CceTrainer;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;

class DefaultRecipeTest {
  private static final Dataset MIXTURE = QUADRANTS.draw(200, 4, 1);
  private static final Map<String, String> PRINTED = new HashMap<>();
  private static final ProbabilisticClassifier MODEL =
      CceTrainer.builder()
          .threads(2)
          .listener(Listeners.ofPlan(PRINTED::putAll))
          .build()
          .fit(MIXTURE);

  @Test
  void aMixtureGetsSeveralNeurons() {
    assertThat(Parts.layout(MODEL).neurons()).isGreaterThan(2);
    assertThat(QUADRANTS.test(MODEL).accuracy()).isGreaterThan(0.9);
  }

  @Test
  void linearDataDoesAsWellAsOneNeuron() {
    Dataset data = LINE.draw(200, 6, 1);
    assertThat(LINE.test(fit(data, Map.of())).accuracy())
        .isGreaterThan(0.93)
        .isGreaterThan(LINE.test(fit(data, Map.of("neurons", "1"))).accuracy() - 0.01);
  }

  @Test
  void irrelevantFeaturesAreSurvived() {
    assertThat(QUADRANTS.test(fit(QUADRANTS.draw(400, 16, 1), Map.of())).accuracy())
        .isGreaterThan(0.85);
  }

  @Test
  void thePrintedFlagsRepeatTheRunAndThreadsChangeNothing() {
    assertThat(PRINTED).containsKeys("candidates", "members").doesNotContainKey("recipe");
    assertThat(Parts.weights(fit(MIXTURE, PRINTED))).isEqualTo(Parts.weights(MODEL));
    assertThat(Parts.weights(fit(MIXTURE, Map.of()))).isEqualTo(Parts.weights(MODEL));
  }

  @ParameterizedTest
  @CsvSource({"optimizer, pa", "neurons, 'a=2,b=8'", "scale, none", "rate, 0.02", "init, uniform"})
  void aGivenFlagWins(String flag, String value) {
    Classifier model = fit(MIXTURE, Map.of(flag, value));
    assertThat(model.provenance()).containsEntry(flag, value);
    assertThat(QUADRANTS.test(model).accuracy()).isGreaterThan(0.88);
  }

  @Test
  void aRateDecayGetsTheScheduleThatUsesIt() {
    assertThat(fit(MIXTURE, Map.of("rate-decay", "0.9", "epochs", "2")).provenance())
        .containsEntry("schedule", "geometric");
  }

  @Test
  void dataThatIsOnlyJustDenseHasNoSparseFold() {
    double[][] rows = new double[100][8];
    String[] labels = new String[rows.length];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(MIXTURE.row(i), 0, rows[i], 0, i == 0 ? 3 : 2);
      labels[i] = MIXTURE.labels().get(MIXTURE.classOf(i));
    }
    Dataset data = Dataset.of(rows, labels);
    assertThat(fit(data, Map.of()).evaluate(data).accuracy()).isGreaterThan(0.9);
  }

  @Test
  void aTableWithThousandsOfCategoriesIsNotWords() {
    Family table =
        (random, x) -> {
          x[0] = 20 + random.nextInt(40);
          x[1 + random.nextInt(x.length - 1)] = 1;
          return x[0] < 40;
        };
    assertThat(Profile.of(new ColumnStatistics(table.draw(300, 2100, 1))).surelyWords()).isFalse();
    assertThat(Profile.of(new ColumnStatistics(WORDS.draw(300, 2100, 1))).surelyWords()).isTrue();
  }

  @Test
  void wordsTrainUnderAScalingWithLongRows() {
    Classifier model = fit(WORDS.draw(300, 2100, 1), Map.of("scale", "standard"));
    assertThat(model.evaluate(WORDS.draw(300, 2100, 2)).logLoss().orElseThrow()).isLessThan(0.5);
  }

  @Test
  void rowsOfWeightZeroAreAsGoodAsAbsent() {
    float[] weights = new float[(int) MIXTURE.rows()];
    long[] kept = {190, 191, 192, 193, 194, 195, 196, 197};
    for (long row : kept) {
      weights[(int) row] = 1;
    }
    assertThat(Parts.weights(fit(MIXTURE.withWeights(weights), Map.of())))
        .isEqualTo(Parts.weights(fit(MIXTURE.select(kept), Map.of())));
  }

  @Test
  void goingOnRecordsTheModelsOwnScalingAndNeurons() {
    Classifier next =
        CceTrainer.builder().startFrom(MODEL).recipe(Recipe.PAPER).epochs(1).build().fit(MIXTURE);
    for (String flag : List.of("scale", "neurons", "init")) {
      assertThat(next.provenance()).containsEntry(flag, MODEL.provenance().get(flag));
    }
  }

  @Test
  void goingOnPassiveAggressivelyDropsTheModelsBatch() {
    CceTrainer.Builder next =
        CceTrainer.builder()
            .startFrom(CceTrainer.builder().candidates("centres").build().fit(MIXTURE))
            .optimizer(Optimizer.PA);
    assertThat(next.epochs(1).build().fit(MIXTURE).provenance()).containsEntry("batch", "1");
  }

  private static Classifier fit(Dataset data, Map<String, String> flags) {
    return CceTrainer.builder().set(flags).threads(1).build().fit(data);
  }
}
