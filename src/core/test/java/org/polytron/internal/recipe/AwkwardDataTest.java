package org.polytron.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Family;
import org.polytron.data.Dataset;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.train.CceTrainer;

/** The default recipe, on data whose order, copies, gaps or noise could mislead it. */
class AwkwardDataTest {
  @Test
  void rowsSortedByTheTellingColumnOrTheLabelTeachAsMuch() {
    Family bands =
        (random, x) -> {
          Family.gaussian(random, x)[0] = 18 + random.nextInt(72);
          return (int) x[0] / 12 % 2 == 1;
        };
    Dataset data = bands.draw(2000, 4, 1);
    for (ToDoubleFunction<Long> key :
        List.<ToDoubleFunction<Long>>of(row -> data.row(row)[0], data::classOf)) {
      long[] order =
          LongStream.range(0, 2000)
              .boxed()
              .sorted(Comparator.comparingDouble(key))
              .mapToLong(row -> row)
              .toArray();
      assertThat(bands.test(fit(data.select(order))).accuracy()).isGreaterThan(0.92);
    }
  }

  @Test
  void aFileJoinedToItselfTeachesWhatItTaughtOnce() {
    Family noisy = (random, x) -> Family.gaussian(random, x)[0] + x[1] + random.nextGaussian() > 0;
    Dataset once = noisy.draw(400, 10, 1);
    Classifier twice = fit(once.select(800, row -> row % 400));
    Evaluation fresh = noisy.test(twice);
    assertThat(fresh.logLoss().orElseThrow())
        .isLessThan(noisy.test(fit(once)).logLoss().orElseThrow() + 0.02);
    assertThat(Double.parseDouble(twice.provenance().get("validation-accuracy")))
        .isCloseTo(fresh.accuracy(), within(0.06));
  }

  @Test
  void aCategoryOfManyValuesThatTellsNothingIsIgnored() {
    Family xor =
        (random, x) -> {
          int a = random.nextInt(4);
          int b = random.nextInt(4);
          x[a] = 1;
          x[4 + b] = 1;
          x[8 + random.nextInt(x.length - 8)] = 1;
          return (a + b) % 2 == 1;
        };
    assertThat(xor.test(fit(xor.draw(3000, 600, 1))).accuracy()).isGreaterThan(0.99);
  }

  @Test
  void oneTellingColumnIsFoundAmongMany() {
    Family one = (random, x) -> Family.gaussian(random, x)[7] > 0;
    assertThat(one.test(fit(one.draw(400, 150, 1))).accuracy()).isGreaterThan(0.93);
  }

  @Test
  void aGapMayBeWhatTells() {
    Family gap =
        (random, x) -> {
          boolean missing = random.nextBoolean();
          Family.gaussian(random, x)[0] += missing ? Double.NaN : 0;
          return missing;
        };
    assertThat(gap.test(fit(gap.draw(500, 40, 1))).accuracy()).isGreaterThan(0.99);
  }

  @ParameterizedTest
  @CsvSource({"0.3, 9999999999", "0.6, 9999999999", "0.6, -99999"})
  void aCommonCodeLeavesTheOtherValuesApart(double share, double code) {
    Family coded =
        (random, x) -> {
          Family.gaussian(random, x)[0] =
              random.nextDouble() < share ? code : 18 + random.nextInt(72);
          return x[0] > 40 && x[0] < 65;
        };
    assertThat(coded.test(fit(coded.draw(1000, 2, 1))).accuracy()).isGreaterThan(0.98);
  }

  @Test
  void oneNegativeCountLeavesWordsWords() {
    boolean[] spoiled = {false};
    Family spoiling =
        (random, x) -> {
          boolean first = Family.WORDS.fill(random, x);
          x[0] = spoiled[0] ? x[0] : -1;
          spoiled[0] = true;
          return first;
        };
    assertThat(Family.WORDS.test(fit(spoiling.draw(300, 2100, 1))).accuracy())
        .isCloseTo(
            Family.WORDS.test(fit(Family.WORDS.draw(300, 2100, 1))).accuracy(), within(0.005));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "weight-decay",
        "bins",
        "gain-rate",
        "average",
        "hidden-dropout",
        "skip",
        "patience",
        "folds"
      })
  void aSettingMayBeZero(String flag) {
    Classifier model =
        CceTrainer.builder().set(flag, "0").build().fit(Family.QUADRANTS.draw(300, 4, 1));
    assertThat(Family.QUADRANTS.test(model).accuracy()).isGreaterThan(0.88);
  }

  private static Classifier fit(Dataset data) {
    return CceTrainer.builder().build().fit(data);
  }
}
